// Reads a client's settings file as a source of MCP servers, hooks or permissions. Its other keys are
// not looked at, and nothing in it stops a build: its own client goes on reading it as it likes.
import { posix } from 'node:path'
import type { ClaudeHooks } from '../../kinds/hook.ts'
import { scriptsOf } from '../../kinds/mcp-server/connection.ts'
import type { ServerGroup } from '../../kinds/mcp-server/index.ts'
import type { Permissions } from '../../kinds/permissions.ts'
import { attachmentsOf } from '../../platforms/claude/hooks-file.ts'
import { HOOK_SYNTAX, SERVER_SYNTAX, STRICT_JSON_SETTINGS } from '../../platforms/syntax.ts'
import { blockAt } from '../../read/definition.ts'
import { checkHooks } from '../../read/hook-checks.ts'
import { importsOf } from '../../read/script-imports.ts'
import { scriptsIn } from '../../read/scripts.ts'
import type { Origin } from '../../types/definition.ts'
import type { Data, DataPath, Document, Finding } from '../../types/document.ts'
import { SETTINGS_KINDS } from '../../types/kind.ts'
import type { Attachment, Placement, Reader, Source } from '../../types/source.ts'
import {
  dataOf,
  defined,
  groupBy,
  isData,
  mappingsIn,
  textOf,
  valueBelow,
} from '../../utils/data.ts'
import { firstLine } from '../../utils/diagnostics.ts'
import { toKebabCase, typedKey } from '../../utils/names.ts'
import { parentOf } from '../../utils/paths.ts'
import { DECISIONS } from '../../utils/permission-rules.ts'
import { settingsAt, type ClientSettings } from './files.ts'
import { readHandlers } from './hooks.ts'
import { readServer } from './servers.ts'

/** The keys above the servers or events. Droid's `hooks.json` is found with and without them. */
function keysTo(document: Document, { under, kind }: ClientSettings): string[] {
  const isWrapped = kind === 'hook' && isData(valueBelow(document.block?.data, 'hooks'))
  return isWrapped ? ['hooks'] : under
}

/** The servers by name, or the hooks by event, as written. */
export function entriesIn(document: Document, file: ClientSettings): Data {
  return dataOf(valueBelow(document.block?.data, ...keysTo(document, file)))
}

export function handlersIn(document: Document, file: ClientSettings) {
  return readHandlers(file.home, dataOf(document.block?.data), entriesIn(document, file))
}

export function serversIn(document: Document, file: ClientSettings) {
  const settings = dataOf(document.block?.data)
  return Object.entries(entriesIn(document, file)).map(([name, entry]) => ({
    name,
    ...readServer(file.home.mcp!, settings, name, entry),
  }))
}

/** The lists that hold a rule. What is not text becomes a malformed rule, so that it is reported. */
export function rulesIn(document: Document, file: ClientSettings): Data {
  const written = entriesIn(document, file)
  const asText = (item: unknown) => (typeof item === 'string' ? item : JSON.stringify(item))
  const lists = DECISIONS.map((key) => [key, [written[key] ?? []].flat().map(asText)] as const)
  return Object.fromEntries(lists.filter(([, rules]) => rules.length > 0))
}

function rangeOf(document: Document, file: ClientSettings, at: DataPath) {
  const path = [...keysTo(document, file), ...at]
  for (let length = path.length; length > 0; length--) {
    const located = document.block?.locate(path.slice(0, length))
    if (located) return located.key ?? located.value
  }
  return firstLine(document)
}

/** `written` gives the place below the servers or events of a field of the model. */
function baseOf(document: Document, file: ClientSettings, written: (field: DataPath) => DataPath) {
  const origin: Origin = {
    path: document.path,
    locate: (field) => document.positionAt(rangeOf(document, file, written(field)).start),
  }
  // The extension tells opencode.json from opencode.jsonc, and both from a file in `mcp/`.
  const id = toKebabCase(document.path.replace(/[./]/g, ' '))
  return { id, description: '', body: '', dialect: file.platform, origin }
}

type Parts = Pick<Source, 'definition' | 'attachments' | 'losses'>

function readServers(document: Document, file: ClientSettings): Parts {
  const all = serversIn(document, file)
  const servers = all.flatMap(({ name, server }) => (server ? [[name, server] as const] : []))
  const definition: ServerGroup = {
    ...baseOf(document, file, (field) => field.slice(1)),
    kind: 'mcp-server',
    servers: Object.fromEntries(servers),
  }
  return {
    definition,
    // Clients start a server in the project's root, wherever their settings are.
    attachments: servers.flatMap(([, server]) => scriptsOf(server, '')),
    losses: all.flatMap(({ name, message }) =>
      message ? [{ range: rangeOf(document, file, [name]), message }] : [],
    ),
  }
}

function readHooks(document: Document, file: ClientSettings): Parts {
  const all = handlersIn(document, file)
  const usable = all.filter(({ handler }) => handler)
  const byEvent = groupBy(usable, ({ event }) => event)
  const claudeHooks = Object.fromEntries(
    [...byEvent].map(([event, handlers]) => [
      event,
      handlers.map(({ matcher, handler }) => defined({ matcher, hooks: [handler] })),
    ]),
  )
  const written = ([, event, group = 0]: DataPath) =>
    byEvent.get(String(event))?.[Number(group)]?.at ?? []
  const definition: ClaudeHooks = { ...baseOf(document, file, written), kind: 'hook', claudeHooks }
  const fromRoot = usable
    .flatMap(({ handler }) => scriptsIn(textOf(handler?.command) ?? ''))
    .map(({ path }) => posix.normalize(path))
    .filter((path) => !path.startsWith('../'))
    .map((path): Attachment => ({ paths: [path], as: path, imports: importsOf }))
  return {
    definition,
    attachments: [...attachmentsOf(claudeHooks, ''), ...fromRoot],
    losses: all.flatMap(({ at, name, problem, unmatched = [] }) => {
      const messages = problem
        ? [`Other clients go without this ${name} hook, and do not enforce it: ${problem}`]
        : unmatched.map(
            (part) =>
              `Other clients run this ${name} hook for only a part of its matcher: "${part}" names no tool that they are known to have.`,
          )
      return messages.map((message) => ({ range: rangeOf(document, file, at), message }))
    }),
  }
}

function readRules(document: Document, file: ClientSettings): Parts {
  const base = baseOf(document, file, (field) => field)
  const definition: Permissions = { ...base, kind: 'permissions', ...rulesIn(document, file) }
  return { definition }
}

const KINDS = {
  'mcp-server': { noun: 'servers', read: readServers, entries: serversIn },
  hook: { noun: 'hooks', read: readHooks, entries: handlersIn },
  permissions: { noun: 'permissions', read: readRules, entries: rulesIn },
}

function fileOf({ path }: Document, { kind, inPlace, platform }: Placement) {
  return (inPlace ?? platform) ? settingsAt(inPlace?.paths ?? [path], kind) : undefined
}

/** A snippet copied from another client's manual has that client's key above its servers. */
function wrongKeyIn({ block }: Document, { kind, path, under }: ClientSettings) {
  const [settings, expected] = [dataOf(block?.data), under[0]]
  if (kind !== 'mcp-server' || !path.endsWith('mcp.json') || !expected || expected in settings)
    return undefined
  const key = Object.keys(settings).find(
    (each) =>
      /^(?:mcp[-_]?)?servers?$/i.test(each) &&
      mappingsIn(Object.values(dataOf(settings[each]))).length > 0,
  )
  const range = key && block?.locate([key])?.key
  return range ? { range, key, expected } : undefined
}

/** Keys such as `Hooks`, `Deny` or `mcp_servers`, which differ from the client's only in form. */
function misspeltKeysIn(document: Document, file: ClientSettings): Finding[] {
  const paths =
    file.kind === 'permissions' ? DECISIONS.map((key) => [...file.under, key]) : [file.under]
  // A client whose events have no key above them may still keep its list under this one.
  if (file.kind === 'hook' && handlersIn(document, file).length === 0) paths.push(['hooks'])
  const found = new Map<string, Finding>()
  for (const path of paths) {
    for (const [depth, key] of path.entries()) {
      const above = path.slice(0, depth)
      const typed = typedKey(dataOf(valueBelow(document.block?.data, ...above)), key)
      const range = typed && typed !== key && document.block?.locate([...above, typed])?.key
      const message = `Other clients go without the ${KINDS[file.kind].noun} under "${typed}". Rename the key to "${key}".`
      if (range) found.set(key, { range, message })
    }
  }
  return [...found.values()]
}

/** The hooks or servers as they are written, for the rules. */
function writtenIn(document: Document, file: ClientSettings, scope = ''): Partial<Source> {
  const { home, platform, kind } = file
  const settings = document.block?.data
  if (!isData(settings)) return {}
  const common = { document: blockAt(document, keysTo(document, file)), client: home.title }
  if (kind === 'mcp-server')
    return {
      writtenServers: {
        ...common,
        syntax: SERVER_SYNTAX[platform],
        wrongKey: wrongKeyIn(document, file),
      },
    }
  if (kind !== 'hook') return {}
  const { source } = home.hooks!
  const folders = [posix.join(scope, source?.startsIn ?? ''), parentOf(document.path), '']
  const groups = source?.groups?.(settings)
  return { writtenHooks: { ...common, syntax: HOOK_SYNTAX[platform], groups, folders } }
}

/** Why no other client gets anything from the file. */
function obstacleIn(document: Document, file: ClientSettings, scope = ''): Finding | undefined {
  const what = `Other clients go without the ${KINDS[file.kind].noun} in this file`
  const { data, problems = [] } = document.block ?? {}
  if (data === undefined) {
    const range = problems[0]?.range ?? firstLine(document)
    return { range, message: `${what}, because it cannot be read.` }
  }
  if (!scope) return undefined
  const message = `${what}: it is for sessions that start in ${scope}, and a build writes only the root's settings.`
  return { range: rangeOf(document, file, []), message }
}

/** Whether a settings file has anything for us. One that does not parse may. */
function holdsAny(document: Document, file: ClientSettings): boolean {
  if (document.block?.data === undefined) return document.text.includes(file.under[0] ?? '{')
  if (Object.keys(KINDS[file.kind].entries(document, file)).length > 0) return true
  if (wrongKeyIn(document, file) || misspeltKeysIn(document, file).length > 0) return true
  // Hooks that are too malformed to be read must still be reported.
  const { writtenHooks } = writtenIn(document, file)
  return writtenHooks !== undefined && checkHooks(writtenHooks).length > 0
}

/** What keeps the client from parsing the file. Most allow comments and trailing commas. */
function syntaxProblems({ block }: Document, { platform }: ClientSettings) {
  const isStrict = STRICT_JSON_SETTINGS.includes(platform)
  return (block?.problems ?? [])
    .filter(
      ({ messageId }) =>
        block?.data === undefined ||
        (isStrict && (messageId === 'jsonComment' || messageId === 'trailingComma')),
    )
    .map((each) => ({ ...each, severity: 'warning' as const }))
}

/** For ESLint: a file that holds nothing for a build, and that its client cannot parse. */
export function readBrokenSettings(document: Document, placement: Placement): Source | undefined {
  const file = fileOf(document, placement)
  const problems = file ? syntaxProblems(document, file) : []
  if (!document.block || problems.length === 0) return undefined
  const block = { ...document.block, data: {}, problems, misreadings: [] }
  return { document: { ...document, block }, placement }
}

export const settingsReader: Reader = {
  kinds: SETTINGS_KINDS,
  readsBrokenBlocks: true,
  recognizes(document, placement) {
    const file = fileOf(document, placement)
    return file !== undefined && holdsAny(document, file)
  },
  read(document, placement) {
    const file = fileOf(document, placement)!
    // The rules would judge the user's other settings, and comments that the client allows.
    const own =
      document.block && file.kind === 'permissions' ? blockAt(document, file.under) : document
    const problems = syntaxProblems(document, file)
    const block = own.block && { ...own.block, data: {}, problems, misreadings: [] }
    const written = writtenIn(document, file, placement.inPlace?.scope)
    const source = { document: { ...document, block }, placement, ...written }
    if (written.writtenServers?.wrongKey) return source
    const obstacle = obstacleIn(document, file, placement.inPlace?.scope)
    if (obstacle) return { ...source, losses: [obstacle] }
    const parts = KINDS[file.kind].read(document, file)
    const losses = [...misspeltKeysIn(document, file), ...(parts.losses ?? [])]
    return { ...source, ...parts, losses }
  },
}
