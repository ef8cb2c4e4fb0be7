// `agentmill hook run`: plans the files and the calls that try a hook. The CLI makes them.
import path from 'node:path'
import { resolveConfig } from '../../config/index.ts'
import { readPreviousOutput } from '../../output/scope.ts'
import { canonicalTarget, DEFAULT_DIALECT } from '../../platforms/names.ts'
import { CLIENTS } from '../../project/client-files.ts'
import { loadProject } from '../../project/load.ts'
import { LAUNCHER } from '../../render/hooks/launcher.ts'
import type { FileOutput } from '../../types/artifact.ts'
import type { Definition } from '../../types/definition.ts'
import type { Data } from '../../types/document.ts'
import type { HookCall, HookRun } from '../../types/launcher.ts'
import { unique } from '../../utils/data.ts'
import { hasErrors } from '../../utils/diagnostics.ts'
import { inToolCase } from '../../utils/tools.ts'
import type { Refusal } from '../definitions.ts'
import { unknownName } from '../unknown-name.ts'
import { payloadFor, type Action } from './payload.ts'
import { occasionsOf, type Occasion } from './render.ts'

interface HookRequest {
  root?: string
  id: string
  as?: string
  event?: string
  command?: string
  files: string[]
  tool?: string
  input?: Data
}

/** One action of the model's or the user's. */
export interface HookTrial extends Action {
  /** The launcher's events that it raises, in order. */
  calls: HookCall[]
  /** The hooks on events that it does not raise. */
  skipped: HookRun[]
}

export interface HookPlan {
  root: string
  target: string
  event: string
  /** What to write into an empty folder, and which of these files is the launcher. */
  files: FileOutput[]
  launcher: string
  trials: HookTrial[]
  /** How this client, or this run, differs from what the source asks for. */
  notes: string[]
}

const TOPICS: Record<string, RegExp> = {
  bash: /^(?:Bash|PowerShell)$/,
  write: /^(?:Write|Edit|MultiEdit|NotebookEdit)$/,
  agent: /^(?:Agent|Task)$/,
}
const ABOUT_TOOLS = /-(?:bash|write|tool|permission|failure)$/
const FILE_TOOLS = ['Write', 'Edit', 'Read', 'NotebookEdit']

const refuse = (problem: string) => ({ problems: [problem] })
const isOn = ({ hooks }: Occasion, events: RegExp) => hooks.some(({ event }) => events.test(event))

/** The id that the launcher knows a definition's hooks by, before their numbers. */
const stemOf = ({ kind, id }: Definition) => (kind === 'behavior' ? `behavior.${id}` : id)

/** Without `--event`, the one event that the flags fit. Before a call goes ahead of after it. */
function chooseOccasion(occasions: Occasion[], request: HookRequest): Occasion | Refusal {
  const { id, event, command, files, tool } = request
  const names = occasions.map(({ name }) => name)
  if (event !== undefined) {
    const named = occasions.find(({ name }) => name.toLowerCase() === event.toLowerCase())
    return named ?? refuse(unknownName('event', event, names))
  }
  const isCall = (command ?? files[0] ?? tool) !== undefined
  const tests: ((each: Occasion) => boolean)[] = [
    (each) => isOn(each, ABOUT_TOOLS) === isCall,
    (each) => files.length > 0 && isOn(each, /^pre-(?:write|tool)$/),
    (each) => files.length > 0 && isOn(each, /^post-(?:write|tool)$/),
    (each) => isCall && isOn(each, /^pre-(?:bash|tool)$/),
    (each) => isCall && isOn(each, /^post-(?:bash|tool)$/),
    (each) => command !== undefined && isOn(each, /^pre-(?:command|prompt)$/),
  ]
  const fitting = tests.reduce(
    (left, test) => (left.some(test) ? left.filter(test) : left),
    occasions,
  )
  if (fitting.length === 1) return fitting[0]!
  return refuse(`"${id}" has hooks on ${names.join(', ')}. Pick one with --event.`)
}

function actionsOf(occasion: Occasion, request: HookRequest, root: string): Action[] | Refusal {
  const { id, command, files, input } = request
  const isWanted = (tool: string) =>
    occasion.hooks.some(({ hook }) => new RegExp(hook.tool ?? '').test(tool))
  if (!isOn(occasion, ABOUT_TOOLS)) {
    const takesPrompt = isOn(occasion, /^pre-(?:command|prompt)$/) || occasion.isStandIn
    if (!request.tool && files.length === 0 && (command === undefined || takesPrompt)) {
      return [{ tool: isOn(occasion, /^pre-agent$/) ? 'Agent' : undefined, command, input }]
    }
    const takes = takesPrompt ? '--command and --input' : '--input'
    return refuse(`"${id}" runs on ${occasion.name}, which takes only ${takes}.`)
  }
  const named = request.tool && inToolCase(request.tool)
  if (files.length > 0) {
    const tool = named ?? FILE_TOOLS.find(isWanted) ?? 'Write'
    return files.map((file) => ({ tool, file: path.resolve(root, file), input }))
  }
  const shell = ['Bash', 'PowerShell'].find(isWanted) ?? 'Bash'
  if (named ?? command) return [{ tool: named ?? shell, command, input }]
  const flags = isOn(occasion, /-(?!bash|write)\w+$/)
    ? '--command <text>, --file <path> or --tool <name>'
    : isOn(occasion, /-bash$/)
      ? '--command <text>'
      : '--file <path>'
  return refuse(`"${id}" runs on ${occasion.name}. Say what to try it on: ${flags}.`)
}

function trialOf(occasion: Occasion, action: Action, root: string, only?: string): HookTrial {
  const { name, target, hooks } = occasion
  const { tool } = action
  const raised = hooks.filter(
    ({ event }) => !tool || TOPICS[event.split('-')[1]!]?.test(tool) !== false,
  )
  // An event for one tool comes before the one for all, as in the clients' adapters.
  const events = unique(raised.map(({ event }) => event)).sort(
    (a, b) => Number(a.endsWith('-tool')) - Number(b.endsWith('-tool')),
  )
  const calls = events.map((event): HookCall => {
    const raw = payloadFor(target, event, action, root)
    if (target.hooks?.protocol.isScriptFormat && name !== event) raw.hook_event_name = name
    return { platform: target.id, event, raw, only, root }
  })
  const skipped = unique(hooks.map(({ hook }) => hook.id))
    .filter((id) => !raised.some(({ hook }) => hook.id === id))
    .map((id) => ({ id, skipped: `it is not for the tool ${tool ?? '(none)'}` }))
  return { ...action, calls, skipped }
}

function notesOf({ name, hooks, diagnostics, isStandIn }: Occasion): string[] {
  const standIn = `The launcher has no ${name} event, so this trial ignores matchers and takes exit code 2 for a block.`
  const warnings = diagnostics.filter(({ severity }) => severity === 'warning')
  return unique([
    ...(isStandIn && hooks.length > 0 ? [standIn] : []),
    ...warnings.map(({ message }) => message),
  ])
}

export function planHookRun(request: HookRequest): HookPlan | Refusal {
  const { id, as = DEFAULT_DIALECT } = request
  const clients = CLIENTS.filter(({ hooks }) => hooks)
  const target = clients.find((each) => each.id === canonicalTarget(as))
  if (!target)
    return refuse(
      unknownName(
        'client with hooks',
        as,
        clients.map((each) => each.id),
      ),
    )
  const { root, config, diagnostics } = resolveConfig({ root: request.root })
  if (!config) return { root, diagnostics }
  const loaded = loadProject(config, readPreviousOutput(config).generated)
  const { definitions } = loaded.project

  const holders = ['hook', 'behavior'].flatMap((kind) =>
    definitions.filter((it) => it.kind === kind),
  )
  const definition =
    holders.find((each) => each.id === id || stemOf(each) === id) ??
    holders.find((each) => id.startsWith(`${stemOf(each)}.`))
  const sources = loaded.sources.filter(({ kind }) => kind === 'hook' || kind === 'behavior')
  const paths = definition
    ? [definition.origin.path]
    : sources.filter((it) => it.id === id).map((it) => it.path)
  const faults = loaded.diagnostics.filter((each) => paths.includes(each.path ?? ''))
  if (hasErrors(faults)) return { root, diagnostics: faults }
  if (!definition)
    return refuse(
      unknownName(
        'hook',
        id,
        sources.map((each) => each.id),
      ),
    )

  // Without `--as`, a hook is tried even if it is only for other clients.
  const tried = request.as ? definition : { ...definition, platforms: undefined }
  const all = occasionsOf(tried, target, { config, definitions })
  const reported = all.flatMap((each) => each.diagnostics)
  if (hasErrors(reported)) return { root, diagnostics: reported }
  const ids = unique(all.flatMap(({ hooks }) => hooks.map(({ hook }) => hook.id)))
  const meant = all.filter(({ name }) => name === (request.event ?? name))
  if (ids.length === 0 || (meant.length > 0 && meant.every(({ hooks }) => hooks.length === 0))) {
    return {
      problems: [`"${id}" gives ${target.title} no command to run.`, ...meant.flatMap(notesOf)],
    }
  }
  const only = [definition.id, stemOf(definition)].includes(id) ? undefined : id
  if (only && !ids.includes(only)) return refuse(unknownName('hook', id, ids))
  const occasions = all
    .map((each) => ({
      ...each,
      hooks: each.hooks.filter(({ hook }) => hook.id === (only ?? hook.id)),
    }))
    .filter(({ hooks }) => hooks.length > 0)

  const occasion = chooseOccasion(occasions, request)
  if (!('hooks' in occasion)) return occasion
  const actions = actionsOf(occasion, request, root)
  if (!Array.isArray(actions)) return actions
  return {
    root,
    target: target.id,
    event: occasion.name,
    files: occasion.files,
    launcher: LAUNCHER,
    trials: actions.map((action) => trialOf(occasion, action, root, only)),
    notes: notesOf(occasion),
  }
}
