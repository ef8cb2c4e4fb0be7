// `agentmill behavior list`, `stop` and `start`. They go by what is installed, which may be older
// than the sources.
import fs from 'node:fs'
import path from 'node:path'
import { attempt } from '../fs/tree.ts'
import type { Behavior } from '../kinds/behavior/index.ts'
import { HOOKS_FOLDER, MANIFEST } from '../output/disk.ts'
import { toDiagnostic } from '../output/errors.ts'
import type { Manifest } from '../output/manifest.ts'
import { manifestIn } from '../output/recovery.ts'
import { readStopped, setStopped } from '../output/stopped.ts'
import { targetOf } from '../platforms/index.ts'
import { INERT, WORKFLOWS } from '../render/automations.ts'
import { FILES } from '../render/hooks/launcher.ts'
import type { Owner } from '../types/artifact.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import { compareText, dataInJson, dataOf, textOf, unique } from '../utils/data.ts'
import { isWithin, nameOf } from '../utils/paths.ts'
import { STOPPED_FILE } from '../utils/stopped.ts'
import { loadKind, whyNotFound, type OfKind, type Refusal } from './definitions.ts'

interface BehaviorState {
  id: string
  /** Its source, which may be gone. */
  path: string
  description: string
  events: string[]
  /** `no-hooks`: it is installed, but without a hook. */
  state: 'on' | 'stopped' | 'no-hooks' | 'not-installed'
  /** The targets that it is installed for, and those of them in which it has hooks. */
  targets: string[]
  hookTargets: string[]
  /** What runs without the launcher, and so goes on after `stop`. */
  unstoppable: { path: string; reason: string }[]
}

interface InstalledHook extends Owner {
  path: string
  /** The id of its behavior. */
  id: string
  /** An older build wrote it, whose launcher does not look whether it is stopped. */
  isOld: boolean
}

/** The name of a hook's file, which has been the same in every release. */
const HOOK_FILE = /^behavior\.([\w-]+)\.\d+\.json$/

function installedHooks(root: string, { files }: Manifest, all: OfKind<Behavior>): InstalledHook[] {
  const paths = [...all.broken, ...all.definitions.map(({ origin }) => origin)].map((it) => it.path)
  return [...files].flatMap(([file, { sources, targets }]) => {
    const id = HOOK_FILE.exec(nameOf(file))?.[1]
    if (!id || !isWithin(file, HOOKS_FOLDER) || isWithin(file, FILES)) return []
    const text = attempt(() => fs.readFileSync(path.join(root, file), 'utf8'))
    if (text === undefined) return []
    const isOld = textOf(dataInJson(text).behavior) !== id
    if (isOld && !sources.some((source) => paths.includes(source))) return []
    return [{ path: file, sources, targets, id, isOld }]
  })
}

const INSTRUCTION = 'a standing instruction to the model'

function outsideLauncher(file: string, { targets }: Owner): string | undefined {
  const clients = targets.flatMap((id) => targetOf(id) ?? [])
  if (isWithin(file, WORKFLOWS)) return 'a workflow, which GitHub runs'
  if (clients.some(({ rules }) => rules && isWithin(file, rules.folder))) return INSTRUCTION
  // A workflow does nothing while it lies here.
  if (!isWithin(file, INERT) || !file.endsWith('.sh')) return undefined
  const host = clients.find(({ id, scheduler }) => scheduler && file.endsWith(`.${id}.sh`))
  return host
    ? `a job in the scheduler of ${host.title}, if you have registered it`
    : 'a script, if your Git hook or crontab calls it'
}

function unstoppableOf(source: string, { files, shared }: Manifest, definition?: Behavior) {
  const isOwn = ({ sources }: Owner) => sources.includes(source)
  const inFiles = [...files].flatMap(([path, owner]) => {
    const reason = isOwn(owner) && outsideLauncher(path, owner)
    return reason ? [{ path, reason }] : []
  })
  const inSections = [...shared]
    .filter(([, { format, sections }]) => format === 'markdown' && sections?.some(isOwn))
    .map(([path]) => ({ path, reason: INSTRUCTION }))
  const inOverrides = Object.entries(definition?.overrides ?? {})
    .filter(([, fields]) => 'hooks' in dataOf(fields))
    .map(([id]) => ({
      path: source,
      reason: `the hooks in "overrides.${id}", which do not go through the launcher`,
    }))
  return [...inFiles, ...inSections, ...inOverrides].sort((a, b) => compareText(a.path, b.path))
}

function survey(all: OfKind<Behavior>, manifest: Manifest) {
  const { root } = all.config
  const stopped = readStopped(root)
  const hooks = installedHooks(root, manifest, all)
  const sources = new Map([
    ...hooks.map(({ id, sources }) => [id, sources[0] ?? ''] as const),
    ...all.broken.map(({ id, path }) => [id, path] as const),
    ...all.definitions.map(({ id, origin }) => [id, origin.path] as const),
  ])
  const behaviors = [...sources].map(([id, path]): BehaviorState => {
    const definition = all.definitions.find((each) => each.id === id)
    const own = hooks.filter((hook) => hook.id === id)
    // The source may have moved since it was installed.
    const installedFrom = own[0]?.sources[0] ?? path
    const records = [...manifest.files.values()].filter((it) => it.sources.includes(installedFrom))
    const targets = unique(records.flatMap((record) => record.targets))
    const isStopped = stopped?.includes(id) && !own.some(({ isOld }) => isOld)
    const withoutHooks = targets.length > 0 ? 'no-hooks' : 'not-installed'
    return {
      ...{ id, path, description: definition?.description ?? '' },
      events: Object.keys(definition?.hooks ?? {}),
      state: own.length === 0 ? withoutHooks : isStopped ? 'stopped' : 'on',
      targets: targets.sort(compareText),
      hookTargets: unique(own.flatMap((hook) => hook.targets)).sort(compareText),
      unstoppable: unstoppableOf(installedFrom, manifest, definition),
    }
  })
  return { all, stopped, hooks, behaviors: behaviors.sort((a, b) => compareText(a.id, b.id)) }
}

function load(options: { root?: string }) {
  const all = loadKind<Behavior>('behavior', options)
  if (!('config' in all)) return all
  const { root } = all.config
  try {
    return { root, ...survey(all, manifestIn(root)) }
  } catch (error) {
    return { root, diagnostics: [toDiagnostic(error, MANIFEST)] }
  }
}

function unreadable(message: string): Diagnostic {
  return { severity: 'warning', code: 'unreadable-file', message, path: STOPPED_FILE }
}

export function listBehaviors(options: { root?: string }): {
  root: string
  /** Absent when the options or the manifest are wrong. */
  behaviors?: BehaviorState[]
  diagnostics: Diagnostic[]
} {
  const loaded = load(options)
  if ('diagnostics' in loaded) return loaded
  const { root, all, behaviors, stopped } = loaded
  const diagnostics = all.broken.flatMap(({ errors }) => errors)
  const message = 'This file cannot be read, so every hook is on. Stop the behaviors again.'
  return {
    root,
    behaviors,
    diagnostics: [...diagnostics, ...(stopped ? [] : [unreadable(message)])],
  }
}

/** Says why stopping it would change nothing. */
function cannotStop({ id, path, state }: BehaviorState, isOld: boolean): Diagnostic | undefined {
  const error = (code: string, message: string) =>
    ({ severity: 'error', code, message, path }) as const
  const build = 'Run "agentmill build --install"'
  if (state === 'not-installed')
    return error('not-installed', `"${id}" is not installed in this project. ${build}.`)
  if (state === 'no-hooks') return error('no-hooks', `"${id}" has no installed hook to stop.`)
  const message = `The hooks of "${id}" were edited, or installed by an older agentmill, and cannot be stopped. ${build} first.`
  return isOld ? error('out-of-date', message) : undefined
}

/** `behavior` is as it was before. With an error among `diagnostics`, nothing has changed. */
export async function switchBehavior(request: {
  root?: string
  id: string
  isStopped: boolean
}): Promise<Refusal | { root: string; behavior?: BehaviorState; diagnostics: Diagnostic[] }> {
  const { id, isStopped } = request
  const loaded = load(request)
  if ('diagnostics' in loaded) return loaded
  const { root, all, behaviors, stopped, hooks } = loaded
  const behavior = behaviors.find((each) => each.id === id)
  // One that is gone can still be taken off the record.
  if (!behavior && (isStopped || !stopped?.includes(id))) return whyNotFound(all, id)
  const isOld = hooks.some((hook) => hook.id === id && hook.isOld)
  const error = behavior && isStopped && cannotStop(behavior, isOld)
  if (error) return { root, behavior, diagnostics: [error] }
  try {
    await setStopped(root, id, isStopped)
  } catch (cause) {
    return { root, diagnostics: [toDiagnostic(cause, STOPPED_FILE)] }
  }
  const message = 'This file could not be read, and was reset. Every other behavior is on.'
  return { root, behavior, diagnostics: stopped ? [] : [unreadable(message)] }
}
