// Says what an extended package newly runs or allows, and which guards it has dropped. Each source of
// that sort gets a small record in the output, so that the next build and a reviewer can compare.
import path from 'node:path'
import { extendedAt } from '../fs/extended.ts'
import { snapshot } from '../fs/snapshot.ts'
import { attempt } from '../fs/tree.ts'
import { hashOf } from '../output/content.ts'
import { STATE } from '../output/disk.ts'
import { isInstallable } from '../platforms/index.ts'
import type { Output } from '../types/artifact.ts'
import type { Definition, Project } from '../types/definition.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import type { Data } from '../types/document.ts'
import type { Config, Extended } from '../types/options.ts'
import { compareText, dataOf, groupBy, sortedJson } from '../utils/data.ts'
import { childOf } from '../utils/paths.ts'
import { decodeText, jsonFile, withLf } from '../utils/text.ts'
import { packageIdOf } from './extends.ts'

/** Something that runs, is allowed or is refused, in words, and a hash of how. */
type Grant = [what: string, hash: string]

const RESTRICTION = /^(?:ask|deny) /
const GUARD = /^(?:ask|deny|hook) /

const PROSE = new Set(['origin', 'description', 'title', 'body', 'version', 'package', 'files'])

function grantsOf(definition: Definition): Grant[] {
  const { kind, id, files = [], native = {}, overrides = {} } = definition
  const runs = (what: string, how: unknown): Grant => {
    // A linked package is a checkout, whose line ends are Git's choice.
    const scripts = files.map((file) => [file.path, hashOf(withLf(decodeText(file.content)))])
    return [what, hashOf(sortedJson([how, scripts]))]
  }
  const whole = () => Object.entries(definition).filter(([key]) => !PROSE.has(key))
  if (kind === 'permissions') {
    const where = definition.platforms ? hashOf(sortedJson(definition.platforms)) : ''
    return (['allow', 'ask', 'deny'] as const).flatMap((list) =>
      (definition[list] ?? []).map((rule): Grant => [`${list} ${rule}`, where]),
    )
  }
  if (kind === 'mcp-server' && 'servers' in definition)
    return Object.entries(definition.servers).map(([name, how]) => runs(`server "${name}"`, how))
  if (kind === 'hook' || kind === 'mcp-server')
    return [runs(`${kind === 'hook' ? 'hook' : 'server'} "${id}"`, Object.fromEntries(whole()))]

  // Frontmatter can hold them too.
  const layers = [dataOf(definition), native, ...Object.values(overrides)]
  const inline = (what: string, keys: string[]) => {
    const how = layers.flatMap((layer) => keys.flatMap((key) => layer[key] ?? []))
    return how.length > 0 ? [runs(`${what} in the ${kind} "${id}"`, how)] : []
  }
  const allowed = ('allowedTools' in definition && definition.allowedTools) || []
  return [
    ...inline('hook', ['hooks', 'scripts']),
    ...inline('server', ['mcpServers', 'mcp-servers', 'mcp_servers']),
    ...allowed.map((tool): Grant => [`allow ${tool} in the ${kind} "${id}"`, '']),
  ]
}

/** A flat name, which no rule that ignores `node_modules` matches. */
function recordName(extended: Extended, source: string): string {
  return `${STATE}/extends/${packageIdOf(extended)}-${hashOf(source).slice(0, 8)}.json`
}

/** What the last build recorded, by source. */
function readRecords(folder: string): Map<string, Data> {
  const records = new Map<string, Data>()
  const disk = snapshot()
  const names = attempt(() => disk.list(folder).map(({ name }) => name)) ?? []
  for (const name of names.sort(compareText)) {
    const read = (): unknown => JSON.parse(decodeText(disk.read(path.join(folder, name))))
    const { source, brings } = dataOf(attempt(read))
    if (typeof source === 'string') records.set(source, dataOf(brings))
  }
  return records
}

const titleOf = ({ name, version }: Extended) => [name, version].filter(Boolean).join(' ')

const notice = (source: string, message: string): Diagnostic => ({
  severity: 'info',
  code: 'extended-change',
  message,
  path: source,
})

/** `targets` are all that share the output. */
export function reviewExtended(
  { project, invalid, replaced }: { project: Project; invalid: string[]; replaced: string[] },
  config: Config,
  targets: string[],
) {
  const outputs: Output[] = []
  const diagnostics: Diagnostic[] = []
  const installed = config.install ? targets.filter(isInstallable) : []
  const base = installed.length > 0 ? '' : (config.home?.store ?? config.outDir)
  const owners = base ? [...targets, ...config.customTargets.map(({ id }) => id)] : installed
  const taken = project.definitions.filter(({ origin }) => origin.extended !== undefined)
  const records = readRecords(path.resolve(config.root, childOf(base, `${STATE}/extends`)))
  const current = new Map<string, Map<string, string>>()
  for (const [source, definitions] of groupBy(taken, ({ origin }) => origin.path)) {
    const grants = new Map(definitions.flatMap(grantsOf))
    if (grants.size === 0) continue
    current.set(source, grants)
    const extended = extendedAt(config, source)!
    const file = childOf(base, recordName(extended, source))
    const content = jsonFile({ source, brings: Object.fromEntries(grants) })
    outputs.push({ path: file, content, targets: owners, sources: [source] })

    const before = records.get(source) ?? {}
    const news = [...grants]
      .filter(([what, hash]) => (what in before ? before[what] !== hash : !RESTRICTION.test(what)))
      .map(([what]) => `a ${what in before ? 'changed' : 'new'} ${what}`)
    if (news.length > 0)
      diagnostics.push(notice(source, `${titleOf(extended)} brings ${news.join(', ')}.`))
  }

  for (const [source, before] of records) {
    // These have a message of their own, and a narrowed run may not have loaded a source.
    if (invalid.includes(source) || replaced.includes(source)) continue
    if (!current.has(source) && (config.narrowed.sources || config.narrowed.packages)) continue
    const isHeld = (what: string) =>
      current.get(source)?.has(what) ||
      [...current.values()].some((grants) => grants.get(what) === before[what])
    const lost = Object.keys(before).filter((what) => GUARD.test(what) && !isHeld(what))
    if (lost.length === 0) continue
    const extended = extendedAt(config, source)
    const cause = extended
      ? `${titleOf(extended)} no longer has`
      : 'This package is no longer extended, which takes out'
    diagnostics.push(notice(source, `${cause} ${lost.map((what) => `the ${what}`).join(', ')}.`))
  }
  return { outputs, diagnostics }
}
