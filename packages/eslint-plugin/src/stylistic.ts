// The `stylistic` preset: eslint-plugin-yml's rules, run on the YAML of a definition and nothing else.
import { isDeepStrictEqual } from 'node:util'
import { RuleCreator } from '@typescript-eslint/utils/eslint-utils'
import type { ESLint, Linter, Rule } from 'eslint'
import type * as Yaml from 'yaml'
import * as core from '../../core/src/index.ts'
import { FILES, IGNORES } from './files.ts'
import { language, languageConfigs } from './language.ts'
import { asEslintRule, onFile, pageUrl, report, type Context } from './rule.ts'

const NAMESPACE = 'agentmill-yml'

export const ENABLED = [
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
export const OPTIONAL = ['block-mapping', 'block-sequence', 'plain-scalar', 'sort-keys']

/** Each fix that is tried alone parses the block again. The rest wait for ESLint's next pass. */
const MAX_FIXES_TRIED = 50

type Document = core.LintedFile['source']['document']
type Open = (text: string) => core.LintedFile | undefined

interface StyleFinding extends core.Report<string> {
  /** With its `yml/` prefix. */
  ruleId: string
}

const eslint = core.lazyModule<{ Linter: typeof Linter }>('eslint')
const yml = core.lazyModule<{ default: ESLint.Plugin }>('eslint-plugin-yml')
const yaml = core.lazyModule<typeof Yaml>('yaml')
const linter = core.once(() => new (eslint().Linter)())

/** Ranges and fixes are offsets into `text`, and stay inside `block`. */
function lintYaml(text: string, block: core.Range, rules: Linter.RulesRecord): StyleFinding[] {
  const typed = text.slice(block.start, block.end)
  const lineEnd = /\r\n?/.exec(typed)?.[0] ?? '\n'
  // The rules write `\n` and count a `\r` as a column, so they get the text without it.
  const input = typed.replaceAll('\r\n', '\n')
  const offsets: number[] = []
  for (let at = block.start; at < block.end; at += text.startsWith('\r\n', at) ? 2 : 1) {
    offsets.push(at)
  }
  const toRange = (start: number, end: number) => ({
    start: offsets[start] ?? block.end,
    end: offsets[end] ?? block.end,
  })
  const lineStarts = [0, ...Array.from(input.matchAll(/[\r\n]/g), ({ index }) => index + 1)]
  const indexOf = (line: number, column: number) =>
    (lineStarts[line - 1] ?? input.length) + Math.max(column - 1, 0)

  const config = { files: ['*.yaml'], plugins: { yml: yml().default }, language: 'yml/yaml', rules }
  // The outer run applies disable comments.
  const messages = linter().verify(input, config, { filename: 'a.yaml', allowInlineConfig: false })
  return messages.flatMap(
    ({ ruleId, messageId, message, line, column, endLine, endColumn, fix }) => {
      if (!ruleId || !messageId) return []
      const range = toRange(indexOf(line, column), indexOf(endLine ?? line, endColumn ?? column))
      const edits = fix && [{ ...toRange(...fix.range), text: fix.text.replaceAll('\n', lineEnd) }]
      return { ruleId, messageId, data: { message }, range, ...(edits && { fix: edits }) }
    },
  )
}

/** The block to style. One with errors is skipped, because restyling could hide them. */
function styledBlock({ path, text, block }: Document): core.Block | undefined {
  // Cursor reads the header of a rule line by line, not as YAML.
  if (block?.syntax !== 'yaml' || /\.mdc$/i.test(path)) return undefined
  if (block.problems.length > 0 || block.misreadings.length > 0) return undefined
  // In an indented fence, the margin belongs to the Markdown.
  const opening = text.slice(0, block.range.start).trimEnd().split('\n').at(-1)!
  return block.place === 'fence' && /^[ \t]/.test(opening) ? undefined : block
}

/** What a fix must keep: the text around the block, and its data in YAML 1.2 and in YAML 1.1. */
function meaningOf(document: Document | undefined) {
  const block = document && styledBlock(document)
  if (!block) return undefined
  const { start, end } = block.range
  try {
    // In YAML 1.1, which some clients use, `"no"` and `no` differ.
    const older: unknown = yaml().parse(document.text.slice(start, end), {
      version: '1.1',
      logLevel: 'error',
      // The block has no repeated key, and the library's check takes quadratic time.
      uniqueKeys: false,
    })
    const around = [document.text.slice(0, start), document.text.slice(end)]
    return [block.data, older, around]
  } catch {
    return undefined
  }
}

/** Removes each fix that changes the meaning, or overlaps an earlier one. */
function keepSafeFixes(findings: StyleFinding[], document: Document, open: Open): StyleFinding[] {
  const candidates: core.TextEdit[] = []
  const edits = findings.flatMap(({ fix = [] }) => fix)
  for (const edit of edits.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start > (candidates.at(-1)?.end ?? -1)) candidates.push(edit)
  }
  if (candidates.length === 0) return findings

  const meaning = meaningOf(document)
  const isSafe = (some: core.TextEdit[]) =>
    meaning !== undefined &&
    isDeepStrictEqual(
      meaning,
      meaningOf(open(core.applyEdits(document.text, some))?.source.document),
    )
  const oneByOne = () =>
    candidates
      .slice(0, MAX_FIXES_TRIED)
      .reduce<core.TextEdit[]>(
        (kept, edit) => (isSafe([edit]) && isSafe([...kept, edit]) ? [...kept, edit] : kept),
        [],
      )
  // A disable comment may hold back any one fix, and then the others must not depend on it.
  const isAllSafe = !document.text.includes('eslint-disable') && isSafe(candidates)
  const safe = new Set(isAllSafe ? candidates : oneByOne())
  return findings.map((finding) =>
    finding.fix?.every((edit) => safe.has(edit)) ? finding : { ...finding, fix: undefined },
  )
}

/** Rule contexts by the rule's id in eslint-plugin-yml. */
type Contexts = Map<string, Context>

function reportAll({ sourceCode, filename, cwd }: Context, contexts: Contexts): void {
  const open = (text: string) => core.openForLint(filename, text, cwd)
  const file = open(sourceCode.text)
  const block = file && !file.fatalError && styledBlock(file.source.document)
  if (!block) return
  const { document } = file.source
  const rules: Linter.RulesRecord = {}
  for (const [id, { options }] of contexts) rules[id] = ['error', ...options]
  const findings = lintYaml(document.text, block.range, rules)
  for (const finding of keepSafeFixes(findings, document, open)) {
    report(contexts.get(finding.ruleId)!, file, finding)
  }
}

/** ESLint creates all the rules of a pass before it runs one, so one inner run serves them all. */
const waiting = new WeakMap<object, Contexts>()

const createRule = RuleCreator(() => pageUrl('stylistic'))

function wrap(name: string): Rule.RuleModule {
  const created = createRule({
    name,
    meta: {
      type: 'layout',
      docs: { description: `Apply yml/${name} to the YAML of a definition` },
      fixable: 'code',
      messages: {},
      // The inner run validates the options, so eslint-plugin-yml is not loaded until then.
      schema: { type: 'array' },
    },
    create(context) {
      const { sourceCode } = context
      const contexts = waiting.get(sourceCode) ?? new Map<string, Context>()
      waiting.set(sourceCode, contexts.set(`yml/${name}`, context))
      return onFile(context, () => {
        if (waiting.delete(sourceCode)) reportAll(context, contexts)
      })
    },
  })
  // The inner rule's own ids, with its text. ESLint asks for them only when it reports.
  const messages = core.once(() =>
    core.forwarded(Object.keys((yml().default.rules![name] as Rule.RuleModule).meta!.messages!)),
  )
  Object.defineProperty(created.meta, 'messages', { get: messages })
  return asEslintRule(created)
}

const plugin: ESLint.Plugin = {
  meta: { name: NAMESPACE },
  languages: { definition: language } as ESLint.Plugin['languages'],
  rules: Object.fromEntries([...ENABLED, ...OPTIONAL].map((name) => [name, wrap(name)])),
}

export const stylistic: Linter.Config[] = [
  { name: 'agentmill/stylistic-plugin', plugins: { [NAMESPACE]: plugin } },
  ...languageConfigs(NAMESPACE),
  {
    name: 'agentmill/stylistic',
    files: FILES,
    ignores: IGNORES,
    rules: Object.fromEntries(ENABLED.map((name) => [`${NAMESPACE}/${name}`, 'error'])),
  },
]
