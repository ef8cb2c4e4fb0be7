// eslint-plugin-yml's rules, as rules of our language that see only the YAML of a definition.
import type { ESLint, Linter, Rule } from 'eslint'
import { openForLint, WHY_UNFIXED } from '../../core/src/index.ts'
import { IGNORES } from './files.ts'
import { language } from './language.ts'
import { lintYaml } from './stylistic-lint.ts'
import { keepSafeFixes, styledBlock } from './stylistic-safety.ts'

const NAMESPACE = 'agentmill-yml'

const ENABLED = [
  'block-mapping-colon-indicator-newline',
  'block-mapping-question-indicator-newline',
  'block-sequence-hyphen-indicator-newline',
  'flow-mapping-curly-newline',
  'flow-mapping-curly-spacing',
  'flow-sequence-bracket-newline',
  'flow-sequence-bracket-spacing',
  'indent',
  'key-spacing',
  'no-multiple-empty-lines',
  'no-trailing-spaces',
  'quotes',
  'spaced-comment',
]

/** These would rewrite forms that are usual in agent files, such as `tools: [Read, Grep]`. */
const OPTIONAL = ['block-mapping', 'block-sequence', 'plain-scalar', 'sort-keys']

/** Rule contexts by the rule's id in eslint-plugin-yml. */
type Contexts = Map<string, Rule.RuleContext>

/** ESLint creates all the rules of a pass before it runs one, so one inner run serves them all. */
const waiting = new WeakMap<object, Contexts>()

function reportAll({ sourceCode, filename, cwd }: Rule.RuleContext, contexts: Contexts): void {
  const open = (text: string) => openForLint(filename, text, cwd)
  const file = open(sourceCode.text)
  const block = file && styledBlock(file.source.document)
  if (!block) return
  const { document } = file.source
  const rules: Linter.RulesRecord = {}
  for (const [id, { options }] of contexts) rules[id] = ['error', ...(options as unknown[])]
  const findings = lintYaml(document.text, block.range, rules)

  // Languages modelled on ESTree count columns from 0.
  const columnShift = (sourceCode.ast.type as string) === 'Program' ? -1 : 0
  const positionAt = (offset: number) => {
    const { line, column } = document.positionAt(offset)
    return { line, column: column + columnShift }
  }
  const reread = (text: string) => open(text)?.source.document
  for (const { ruleId, range, message, fix = [] } of keepSafeFixes(findings, document, reread)) {
    contexts.get(ruleId)!.report({
      loc: { start: positionAt(range.start), end: positionAt(range.end) },
      messageId: 'finding',
      data: { message: fix.length > 0 && file.isReadOnly ? message + WHY_UNFIXED : message },
      fix: () =>
        file.isReadOnly ? null : fix.map(({ start, end, text }) => ({ range: [start, end], text })),
    })
  }
}

function wrap(name: string): Rule.RuleModule {
  return {
    meta: {
      type: 'layout',
      docs: { url: `https://ota-meshi.github.io/eslint-plugin-yml/rules/${name}.html` },
      fixable: 'code',
      messages: { finding: '{{message}}' },
      // The inner run checks the options, so nothing has to be loaded until then.
      schema: false,
    },
    create(context) {
      const { sourceCode } = context
      // A block that a processor cut out of a file is not that file.
      if (context.filename !== context.physicalFilename) return {}
      const contexts: Contexts = waiting.get(sourceCode) ?? new Map<string, Rule.RuleContext>()
      waiting.set(sourceCode, contexts.set(`yml/${name}`, context))
      return {
        [sourceCode.ast.type as string]() {
          if (waiting.delete(sourceCode)) reportAll(context, contexts)
        },
      }
    },
  }
}

const plugin: ESLint.Plugin = {
  meta: { name: NAMESPACE },
  languages: { definition: language } as ESLint.Plugin['languages'],
  rules: Object.fromEntries([...ENABLED, ...OPTIONAL].map((name) => [name, wrap(name)])),
}

export function stylistic(files: string[]): Linter.Config[] {
  return [
    { name: 'agentmill/stylistic-plugin', plugins: { [NAMESPACE]: plugin } },
    {
      name: 'agentmill/stylistic',
      files,
      ignores: IGNORES,
      language: `${NAMESPACE}/definition`,
      rules: Object.fromEntries(ENABLED.map((name) => [`${NAMESPACE}/${name}`, 'error'])),
    },
  ]
}
