// `agentmill behavior`: lists the behaviors, runs one by hand, or switches its hooks off and on.
import * as core from '../../../core/src/index.ts'
import { EXIT, failed, failureCode, print, printJson, type Input } from '../command.ts'
import { findProgram, forThisSystem, runProgram } from '../programs.ts'
import { columns, printAll, refuse, usageProblem } from '../subcommands.ts'
import type { BEHAVIOR_FLAGS } from '../table.ts'

type Flags = Input<typeof BEHAVIOR_FLAGS>['flags']

const SUBCOMMANDS = {
  list: { args: [], flags: ['json'] },
  run: { args: ['<id>'], flags: ['input', 'script'] },
  stop: { args: ['<id>'], flags: [] },
  start: { args: ['<id>'], flags: [] },
}

export function run(input: Input<typeof BEHAVIOR_FLAGS>): number | Promise<number> {
  const { flags, positionals } = input
  const [verb, id = ''] = positionals
  const problem = usageProblem('behavior', SUBCOMMANDS, input)
  if (problem) return refuse({ problems: [problem] }, flags.json ? { behaviors: [] } : undefined)
  if (verb === 'list') return list(flags)
  return verb === 'run' ? runByHand(id, flags) : stopOrStart(id, verb === 'stop', flags)
}

function list({ root, json }: Flags): number {
  const listing = core.listBehaviors({ root })
  const { behaviors, diagnostics } = listing
  if (!behaviors) return refuse(listing, json ? { behaviors: [] } : undefined)
  if (json) {
    printJson({ behaviors, diagnostics })
    return EXIT.ok
  }
  const rows = behaviors.map(({ id, state, events, description, path }) => [
    id,
    state.replace('-', ' '),
    events.join(', '),
    description || path,
  ])
  print(columns(rows) || 'No behaviors. Create one: agentmill add behavior <id>')
  printAll(listing)
  return EXIT.ok
}

async function stopOrStart(id: string, isStopped: boolean, { root }: Flags): Promise<number> {
  const result = await core.switchBehavior({ root, id, isStopped })
  if (!('behavior' in result)) return refuse(result)
  const { behavior, diagnostics } = result
  printAll(result)
  const isDone = !core.hasErrors(diagnostics)
  const hooks = `the hooks of "${id}" in this checkout, for ${behavior?.hookTargets.join(', ')}`
  if (!isStopped)
    print(behavior?.state === 'stopped' ? `Started ${hooks}.` : `"${id}" is not stopped.`)
  else if (isDone)
    print(`Stopped ${hooks}. Its skill stays available.\nTo undo: agentmill behavior start ${id}`)
  const rest = isStopped ? (behavior?.unstoppable ?? []) : []
  const rows = rest.map(({ path, reason }) => [path, reason])
  if (rows.length > 0) print(`\nThis cannot stop:\n${columns(rows, '  ')}`)
  return isDone ? EXIT.ok : failureCode(diagnostics)
}

function runByHand(id: string, { root, script, input: inputs = [] }: Flags) {
  const plan = core.planBehaviorRun({ root, id, inputs, script })
  if ('command' in plan) return runScript(plan)
  if (!('prompt' in plan)) return refuse(plan)
  print(plan.prompt.trimEnd())
  return EXIT.ok
}

function runScript({ command, cwd, env, needs }: core.ScriptRun) {
  const missing = [
    ...needs.programs
      .filter((name) => !findProgram(name, cwd))
      .map((name) => `This behavior needs the program "${name}". Install it, or add it to PATH.`),
    ...needs.variables
      .filter((name) => !process.env[name])
      .map((name) => `This behavior needs the environment variable ${name}. Set it.`),
  ]
  return missing.length > 0
    ? failed(missing.join('\n'))
    : runProgram(forThisSystem(command), cwd, env)
}
