// The verdict on one AIOX file: the shared checks, and which version of the format it is in.
import { dataOf, type Data } from '../model/data.ts'
import type { AioxFile, AioxKind } from './aiox-files.ts'
import { checkSource } from '../checks/index.ts'
import type { CheckContext } from '../model/check.ts'
import type { Diagnostic, Severity } from '../model/diagnostic.ts'
import { blocksOf } from '../model/document.ts'
import { lazyModule } from '../model/lazy.ts'
import type { Source } from '../model/source.ts'
import type { AioxVersion, Sections } from '../model/verdict.ts'

const V2_SECTIONS = {
  agent: ['agent', 'persona_profile', 'persona', 'core_principles', 'commands', 'dependencies'],
  task: ['frontmatter', 'task', 'inputs', 'outputs', 'executionModes', 'steps'],
}

const V3_SCHEMAS = {
  agent: lazyModule<{ properties: Data }>('#schemas/auto-claude-agent'),
  task: lazyModule<{ properties: Data }>('#schemas/auto-claude-task'),
}

/** As typed, since AIOX itself takes only the string "3.0" for V3. */
function autoClaudeOf({ document }: Source) {
  const block = blocksOf(document).find(({ data }) => 'autoClaude' in dataOf(data))
  return block && { block, data: dataOf(dataOf(block.data).autoClaude) }
}

export function versionOf({ kind, source }: AioxFile): AioxVersion {
  const section = autoClaudeOf(source)
  if (section?.data.version === '3.0') return 'V3'
  return section || source.header?.data[kind] !== undefined ? 'V2' : 'unknown'
}

export function checkAioxFile(file: AioxFile, context: CheckContext, strict = false): Diagnostic[] {
  const found = checkSource(file.source, context).map(withRepairHint)
  return [...found, ...versionProblems(file, strict)]
}

function withRepairHint(diagnostic: Diagnostic): Diagnostic {
  const { code, severity, message } = diagnostic
  if (code !== 'valid-yaml' || severity !== 'warning' || message.includes('--fix'))
    return diagnostic
  return { ...diagnostic, message: `${message} "eslint --fix" repairs this.` }
}

function versionProblems(file: AioxFile, strict: boolean): Diagnostic[] {
  const { path, kind, source } = file
  const { document } = source
  const report = (severity: Severity, code: string, message: string, offset = 0) => [
    { severity, code, message, path, ...document.positionAt(offset) },
  ]
  const version = versionOf(file)
  if (version === 'unknown') {
    // The checks have reported a definition that does not parse.
    if (document.block && document.block.data === undefined) return []
    const message = `No ${kind} definition found. Add a "yaml" fence with "${kind}:".`
    return report(strict ? 'error' : 'warning', 'no-definition', message)
  }
  if (version === 'V3' || !strict) return []
  const section = autoClaudeOf(source)
  const advice = section
    ? `Set "version" under "autoClaude" to '3.0', in quotes.`
    : 'Run "agentmill migrate" to add "autoClaude".'
  const place = section?.block.locate(['autoClaude'])?.key ?? document.block?.range
  return report('error', 'require-auto-claude', `--strict requires V3. ${advice}`, place?.start)
}

/** Which sections of each version the file has. */
export function sectionsOf(kind: AioxKind, data: Data = {}): Record<'V2' | 'V3', Sections> {
  const split = (names: string[], values: Data) => ({
    present: names.filter((name) => values[name] !== undefined),
    absent: names.filter((name) => values[name] === undefined),
  })
  // Most agents keep their principles under `persona`.
  const principles = data.core_principles ?? dataOf(data.persona).core_principles
  return {
    V2: split(V2_SECTIONS[kind], { ...data, core_principles: principles }),
    V3: split(Object.keys(V3_SCHEMAS[kind]().properties), dataOf(data.autoClaude)),
  }
}
