// Finds the hooks of an event. Each is a file, `<platform>/<event>/<id>.json`. `index.json` lists
// those that must be there; an installation of 0.1.0 has files that it does not list.
import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import type { LauncherEvent } from '../../core/src/types/hooks.ts'
import type { Client, HookFile, IndexEntry } from '../../core/src/types/launcher.ts'
import { isData } from '../../core/src/utils/data.ts'
import { GLOBAL_FOLDER } from '../../core/src/utils/global-folder.ts'
import { parseStopped, STOPPED_FILE } from '../../core/src/utils/stopped.ts'
import { attempt } from './files.ts'
import { isText, parseObject } from './payload.ts'

const HERE = path.dirname(fileURLToPath(import.meta.url))
/** The project or plugin that the launcher was written into. */
export const DESTINATION = path.resolve(HERE, '../..')

const INDEX = 'index.json'
/** Leaves out what systems and file managers add, such as `._a.json` and `a copy.json`. */
const HOOK_FILE = /^\w[\w.-]*\.json$/

/** A file that is missing or damaged. */
interface Fault {
  /** Absolute. */
  file: string
  /** It is, or may be, a guard's. */
  canBlock: boolean
}

/** Says what is wrong with one of the build's files, and how to get it back. */
export function describeFault(file: string): string {
  const name = path.relative(DESTINATION, file).replaceAll(path.sep, '/')
  const [state, remedy] = fs.existsSync(file)
    ? ['damaged', 'delete it and run']
    : ['missing', 'run']
  if (path.basename(path.dirname(DESTINATION)) === GLOBAL_FOLDER)
    return `${file} is ${state}. Ask the user to ${remedy} "agentmill build --global" in its source project.`
  return `${name} is ${state}. Ask the user to ${remedy} "agentmill build --install" in a terminal, or to install the plugin or bundle again.`
}

function readObject(file: string) {
  return attempt(() => parseObject(fs.readFileSync(file, 'utf8')))
}

function fileNames(folder: string): string[] {
  return attempt(() => fs.readdirSync(folder).filter((name) => HOOK_FILE.test(name))) ?? []
}

function readHook(file: string): HookFile | undefined {
  const data = readObject(file) ?? {}
  const isWhole =
    isText(data.id) &&
    typeof data.command === 'string' &&
    typeof data.canBlock === 'boolean' &&
    [data.priority, data.timeout, data.eventTimeout].every((each) => typeof each === 'number')
  return isWhole ? (data as unknown as HookFile) : undefined
}

const isEntry = (value: unknown): value is IndexEntry => isData(value) && isText(value.file)

/** Undefined when the index is missing or damaged. */
function readIndex(platform: string, event: LauncherEvent): IndexEntry[] | undefined {
  const index = readObject(path.join(HERE, INDEX))
  const events = index && (index[platform] ?? {})
  const entries: unknown = isData(events) ? (events[event] ?? []) : undefined
  return Array.isArray(entries) && entries.every(isEntry) ? entries : undefined
}

/** A record that cannot be read stops nothing. */
function stoppedBehaviors(): string[] {
  return (
    attempt(() => parseStopped(fs.readFileSync(path.join(DESTINATION, STOPPED_FILE), 'utf8'))) ?? []
  )
}

/** By `agentmill behavior stop`, which never reaches a guard. */
function isStopped({ behavior, canBlock }: HookFile): boolean {
  return behavior !== undefined && !canBlock && stoppedBehaviors().includes(behavior)
}

/** In running order. A guest skips those of its host's hooks that it runs from its own settings. */
export function loadHooks(client: Client, host: string, event: LauncherEvent) {
  const folder = path.join(HERE, host, event)
  const hasOwn = client.id !== host && fs.existsSync(path.resolve(DESTINATION, client.settings))
  const own = hasOwn ? fileNames(path.join(HERE, client.id, event)) : []
  const index = readIndex(host, event)
  const listed = new Map(index?.map(({ file, canBlock }) => [file, canBlock]))
  const names = new Set([...listed.keys(), ...fileNames(folder)])

  const byId = new Map<string, HookFile>()
  const faults: Fault[] = []
  for (const name of [...names].filter((each) => !own.includes(each))) {
    const file = path.join(folder, name)
    const hook = readHook(file)
    if (hook) byId.set(hook.id, byId.get(hook.id) ?? hook)
    // Beside listed hooks, an unlisted file that holds none is a stray one.
    else if (listed.has(name) || listed.size === 0) {
      faults.push({ file, canBlock: listed.get(name) ?? true })
    }
  }
  if (!index) {
    // An adapter asks about every event, and a client only about those that have hooks.
    const isExpected = client.replies !== false || !fs.existsSync(path.dirname(folder))
    const isLost = names.size === 0 && isExpected
    const file = path.join(HERE, INDEX)
    const canBlock = isLost || [...byId.values()].some((hook) => hook.canBlock)
    if (isLost || fs.existsSync(file)) faults.push({ file, canBlock })
  }
  const hooks = [...byId.values()]
    .filter(({ notIn }) => !notIn?.includes(client.id))
    .filter((hook) => !isStopped(hook))
    .sort((a, b) => a.priority - b.priority || (a.id < b.id ? -1 : 1))
  return { hooks, faults }
}
