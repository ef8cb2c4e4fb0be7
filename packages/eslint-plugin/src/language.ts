// An ESLint language whose parse never fails: rules read the text and report syntax errors.
import type * as Kit from '@eslint/plugin-kit'
import type { DirectiveType, RulesConfig, SourceLocation } from '@eslint/plugin-kit'
import type { ESLint, Linter } from 'eslint'
import { encodingError, lazyModule, positionFinder, type Range } from '../../core/src/index.ts'
import { findDirectiveComments } from './comments.ts'
import { FILES, filesEndingIn, IGNORES } from './files.ts'

// ESLint has loaded the CommonJS build, and an `import` would load the other one too.
const { ConfigCommentParser, Directive, TextSourceCodeBase, VisitNodeStep } =
  lazyModule<typeof Kit>('@eslint/plugin-kit')()

interface Node {
  type: string
  range: [number, number]
  loc: SourceLocation
}

interface File {
  physicalPath: string
  body: string
}

interface Parsed {
  ok: true
  ast: Node
  comments: (Node & { value: string })[]
}

const commentParser = new ConfigCommentParser()

function parse({ physicalPath, body: text }: File): Parsed {
  const positionAt = positionFinder(text)
  const node = (type: string, { start, end }: Range): Node => ({
    type,
    range: [start, end],
    // Lazy, because locating the root's end scans every line of the file.
    get loc() {
      return { start: positionAt(start), end: positionAt(end) }
    },
  })
  // To remove an unused directive, `--fix` would write a wrongly decoded file back.
  const comments = encodingError(physicalPath, text)
    ? []
    : findDirectiveComments(physicalPath, text)
  return {
    ok: true,
    ast: node('Definition', { start: 0, end: text.length }),
    comments: comments.map((comment) => ({ ...node('Comment', comment), value: comment.value })),
  }
}

/** Rules that need types refuse to start without a program. They then find no node to visit. */
const NO_TYPES = {
  esTreeNodeToTSNodeMap: new WeakMap(),
  tsNodeToESTreeNodeMap: new WeakMap(),
  program: {
    getTypeChecker: () => ({}),
    getCompilerOptions: () => ({ strict: true }),
    getSourceFile: () => undefined,
  },
}

const NO_SCOPE = { variables: [], childScopes: [] }

class DefinitionSourceCode extends TextSourceCodeBase {
  readonly #parsed: Parsed

  // JavaScript rules in a config without `files` run here too, and ask for these as they start.
  readonly scopeManager = { scopes: [], acquire: () => NO_SCOPE }
  readonly parserServices = NO_TYPES
  getAllComments = () => []
  getScope = () => NO_SCOPE

  constructor(text: string, parsed: Parsed) {
    super({ text, ast: parsed.ast, lineEndingPattern: /\r\n?|\n/ })
    this.#parsed = parsed
  }

  override getParent() {
    return undefined
  }

  override traverse() {
    const target = this.#parsed.ast
    return ([1, 2] as const).map((phase) => new VisitNodeStep({ target, phase, args: [target] }))
  }

  getInlineConfigNodes() {
    return this.#parsed.comments
  }

  #directives() {
    return this.#parsed.comments.flatMap((node) => {
      const directive = commentParser.parseDirective(node.value)
      return directive ? [Object.assign(directive, { node })] : []
    })
  }

  getDisableDirectives() {
    const problems = []
    const directives = []
    for (const { node, label, value, justification } of this.#directives()) {
      if (label === 'eslint') continue
      if (label === 'eslint-disable-line' && node.loc.start.line !== node.loc.end.line) {
        const message = `Write this ${label} comment on one line.`
        problems.push({ ruleId: null, message, loc: node.loc })
      } else {
        const type = label.slice('eslint-'.length) as DirectiveType
        directives.push(new Directive({ type, node, value, justification }))
      }
    }
    return { problems, directives }
  }

  applyInlineConfig() {
    const problems = []
    const configs: { config: { rules: RulesConfig }; loc: SourceLocation }[] = []
    for (const { node, label, value } of this.#directives()) {
      if (label !== 'eslint') continue
      const result = commentParser.parseJSONLikeConfig(value)
      if (result.ok) configs.push({ config: { rules: result.config }, loc: node.loc })
      else problems.push({ ruleId: null, message: result.error.message, loc: node.loc })
    }
    return { problems, configs }
  }
}

export const language: object = {
  fileType: 'text',
  lineStart: 1,
  columnStart: 1,
  nodeTypeKey: 'type',
  visitorKeys: { Definition: [] },
  // It has no options, and those of a JavaScript config without `files` must do no harm.
  validateLanguageOptions: () => undefined,
  defaultLanguageOptions: { parserOptions: {} },
  parse,
  createSourceCode: (file: File, parsed: Parsed) => new DefinitionSourceCode(file.body, parsed),
}

/**
 * ESLint 10 stops if an earlier config turned on a rule that is for another language. So the
 * language also goes by the names that the rules of @eslint/markdown and @eslint/json ask for.
 */
const ALIASES = [
  { namespace: 'markdown', name: 'gfm', files: filesEndingIn('md', 'mdc') },
  { namespace: 'json', name: 'json', files: filesEndingIn('json', 'jsonc') },
].map(({ namespace, name, files }): Linter.Config => {
  const id = `agentmill-${namespace}`
  const plugin = { meta: { name: id, namespace }, languages: { [name]: language } } as ESLint.Plugin
  return {
    name: `agentmill/${namespace}`,
    files,
    ignores: IGNORES,
    plugins: { [id]: plugin },
    language: `${id}/${name}`,
  }
})

/** The configs that give definitions the language which `plugin` registers. */
export function languageConfigs(plugin: string): Linter.Config[] {
  const language = `${plugin}/definition`
  return [{ name: language, files: FILES, ignores: IGNORES, language }, ...ALIASES]
}
