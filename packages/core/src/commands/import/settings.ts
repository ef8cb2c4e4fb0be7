// Turns the MCP servers, hooks and permissions in a client's settings into sources, and takes them out.
import { isDeepStrictEqual } from 'node:util'
import { yamlFile } from '../../kinds/shared.ts'
import { hashOfValue, valueAt, type Edit } from '../../output/merge/editor.ts'
import { editorOf } from '../../output/merge/share.ts'
import { withoutOurPart } from '../../output/our-part.ts'
import { parseDocument } from '../../parse/document.ts'
import { DEFAULT_DIALECT } from '../../platforms/names.ts'
import { settingsAt } from '../../project/settings/files.ts'
import { isSameHook } from '../../project/settings/fold-hooks.ts'
import { entriesIn, handlersIn, rulesIn, serversIn } from '../../project/settings/read.ts'
import { holdsSecret, withoutSecrets } from '../../project/settings/secrets.ts'
import type { Diagnostic } from '../../types/diagnostic.ts'
import type { Data } from '../../types/document.ts'
import { dataOf, defined, filled, groupBy, unique } from '../../utils/data.ts'
import { toId } from '../../utils/names.ts'
import { childOf } from '../../utils/paths.ts'
import { DECISIONS } from '../../utils/permission-rules.ts'
import { decodeText, isPlainText } from '../../utils/text.ts'
import { readFiles, targetsOf, type Reading } from './definitions.ts'
import type { ClientFile } from './find.ts'
import { jsonFile, notImported, textFile, whyUnparsed, type Original } from './original.ts'

const SECRET = 'seems to have a secret written out. Put a variable in its place and import again.'

type Part = Pick<Original, 'kind' | 'id' | 'source' | 'copies' | 'meaning' | 'problem'>

/** `server` is in Claude Code's syntax. */
export function serverSource(name: string, server: Data, srcDir: string): Part {
  const id = toId(name) || 'server'
  const { variables } = withoutSecrets(name, server as never)
  return {
    kind: 'mcp-server',
    id,
    source: childOf(srcDir, `mcp/${id}.json`),
    copies: [jsonFile({ mcpServers: { [name]: server } })],
    meaning: hashOfValue([name, server]),
    problem: variables.length > 0 ? `the server "${name}" ${SECRET}` : undefined,
  }
}

/** `hooks` is in Claude Code's syntax. The targets in `except` go without. */
export function hooksSource(hooks: Data, srcDir: string, except: string[] = []): Part {
  const others = filled(Object.fromEntries(except.map((id) => [id, 'none'])))
  return {
    kind: 'hook',
    id: 'hooks',
    source: childOf(srcDir, 'hooks/hooks.json'),
    copies: [jsonFile({ platforms: others && { '*': 'full', ...others }, hooks })],
    meaning: hashOfValue(hooks),
    problem: holdsSecret(hooks, true) ? `a hook ${SECRET}` : undefined,
  }
}

function policySource(rules: Data, srcDir: string): Part {
  return {
    kind: 'permissions',
    id: 'settings',
    source: childOf(srcDir, 'permissions/settings.yaml'),
    copies: [textFile(yamlFile(rules))],
    meaning: hashOfValue(rules),
    problem: holdsSecret(rules, true) ? `a permission rule ${SECRET}` : undefined,
  }
}

function openSettings({ path, placement }: ClientFile, reading: Reading) {
  const file = settingsAt([path], placement.kind)
  if (!file) return undefined
  const files = readFiles(path, false, reading)
  if (typeof files === 'string') return files
  if (!isPlainText(files[0]!.content)) return 'a build edits settings only in UTF-8. Save it so.'
  const text = withoutOurPart(reading.config.root, path, decodeText(files[0]!.content))
  const document = parseDocument(path, text)
  if (document.block?.data !== undefined) return { file, files, document }
  return text.trim() ? whyUnparsed(document) : undefined
}

/** The targets whose own hooks, which stay, already do all that `handlers` do. */
function servedAlready(
  handlers: ReturnType<typeof handlersIn>,
  all: ClientFile[],
  reading: Reading,
): string[] {
  return all.flatMap((other) => {
    const { kind, platform, inPlace } = other.placement
    if (kind !== 'hook' || platform === DEFAULT_DIALECT || inPlace?.scope) return []
    const opened = openSettings(other, reading)
    if (typeof opened !== 'object') return []
    const theirs = handlersIn(opened.document, opened.file).filter(({ handler }) => handler)
    const same = handlers.filter((each) => theirs.some((own) => isSameHook(each, own)))
    if (same.length === handlers.length) return [opened.file.platform]
    if (same.length > 0) {
      const events = unique(same.map(({ event }) => event)).join(', ')
      const message = `A hook on ${events} is also among the imported ones, so a build for ${opened.file.home.title} would run it twice. Delete it here.`
      reading.diagnostics.push({
        severity: 'warning',
        code: 'import-config',
        message,
        path: other.path,
      })
    }
    return []
  })
}

/** `all` are the project's client files. */
export function readSettings(found: ClientFile, all: ClientFile[], reading: Reading): Original[] {
  const { config, diagnostics } = reading
  const { path, placement } = found
  function leave(reason: string): [] {
    const left = notImported(path, reason)
    // A file with several kinds is read once for each.
    if (!diagnostics.some((each) => isDeepStrictEqual(each, left))) diagnostics.push(left)
    return []
  }
  const opened = openSettings(found, reading)
  if (typeof opened !== 'object') return opened ? leave(opened) : []
  const { file, files, document } = opened
  const original = { path, files, targets: targetsOf(found, config), links: found.links }

  if (placement.kind === 'permissions') {
    const rules = filled(rulesIn(document, file))
    return rules ? [{ ...original, ...policySource(rules, config.srcDir), at: file.under }] : []
  }
  if (placement.kind === 'hook') {
    const handlers = handlersIn(document, file)
    if (handlers.length === 0) return []
    if (file.platform !== DEFAULT_DIALECT) {
      return leave(
        `its hooks are written for what ${file.home.title} sends them. To give them to other clients, add this file to "include".`,
      )
    }
    const served = servedAlready(handlers, all, reading)
    const part = hooksSource(entriesIn(document, file), config.srcDir, served)
    return [{ ...original, ...part, at: file.under }]
  }
  return serversIn(document, file).flatMap(({ name, server, message }) => {
    // What the reader could not carry over would be lost with the entry.
    if (!server || message) {
      const why = message?.replace(/^Other clients go without/, 'the server')
      return leave(why ?? `the server "${name}" cannot be read.`)
    }
    const { claudeOptions, transport, ...connection } = server
    const type = transport === 'stdio' ? undefined : transport
    const entry = defined({ type, ...connection, ...claudeOptions })
    return [{ ...original, ...serverSource(name, entry, config.srcDir), at: [...file.under, name] }]
  })
}

/** A source in JSON has no place for the comments that leave a settings file with its entries. */
export function lostComments(path: string, before: string, after: string): Diagnostic[] {
  const { comments } = editorOf(path)
  const kept = groupBy(comments(after), (comment) => comment)
  const lost = comments(before).filter((comment) => kept.get(comment)?.pop() === undefined)
  const reason = `the comments inside the entries that leave this file: ${lost.map((comment) => JSON.stringify(comment)).join(', ')}. Put back those that you need, outside the entries.`
  return lost.length > 0 ? [notImported(path, reason)] : []
}

/** A settings file's text without these parts of the user's. What a build put there stays. */
export function withoutParts(root: string, path: string, text: string, parts: Original[]): string {
  const editor = editorOf(path)
  const own = editor.parse(withoutOurPart(root, path, text))
  const all = editor.parse(text)
  const isAllOwn = (at: string[]) => hashOfValue(valueAt(own, at)) === hashOfValue(valueAt(all, at))
  const whole = (at: string[]): Edit[] => [
    { action: 'remove', at, value: valueAt(own, at), mode: 'set' },
  ]
  const items = (at: string[]) =>
    [valueAt(own, at)].flat().map((value): Edit => ({ action: 'remove', at, value, mode: 'item' }))
  const edits = parts.flatMap(({ kind, at = [] }) => {
    const keys = Object.keys(dataOf(valueAt(own, at)))
    if (kind === 'hook' && !isAllOwn(at)) return keys.flatMap((event) => items([...at, event]))
    if (kind !== 'permissions') return whole(at)
    // Keys such as `defaultMode` are Claude Code's alone, and stay.
    const lists = DECISIONS.filter((key) => keys.includes(key)).map((key) => [...at, key])
    if (lists.length === keys.length && isAllOwn(at)) return whole(at)
    return lists.flatMap((list) => (isAllOwn(list) ? whole(list) : items(list)))
  })
  return editor.edit(text, edits, [])
}
