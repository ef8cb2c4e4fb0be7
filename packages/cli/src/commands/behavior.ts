import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { formatDiagnostics, planBehaviorRun, type ScriptRun } from '../../../core/src/index.ts'
import { EXIT, type Input } from '../command.ts'
import { print, printProblem } from '../print.ts'
import type { BEHAVIOR_FLAGS } from '../table.ts'

export function run(input: Input<typeof BEHAVIOR_FLAGS>): Promise<number> {
  return Promise.resolve(runBehavior(input))
}

function runBehavior({ flags, positionals }: Input<typeof BEHAVIOR_FLAGS>): number {
  const [verb, id, ...extra] = positionals
  if (verb !== 'run' || !id || extra.length > 0) {
    return fail(['Usage: agentmill behavior run <id> [--input name=value]'], EXIT.badUsage)
  }
  const { root, script, input: inputs = [] } = flags
  const plan = planBehaviorRun({ root, id, inputs, script })
  if ('problems' in plan) return fail(plan.problems, EXIT.badUsage)
  if ('diagnostics' in plan) {
    const isMisused = plan.diagnostics.some(({ code }) => code === 'invalid-option')
    const text = formatDiagnostics({ ...plan, sources: [] }, { verbose: true })
    return fail([text], isMisused ? EXIT.badUsage : EXIT.failed)
  }
  if ('command' in plan) return runScript(plan)
  print(plan.prompt.trimEnd())
  return EXIT.ok
}

function fail(problems: string[], code: number): number {
  printProblem(problems.join('\n'))
  return code
}

function isInstalled(program: string, cwd: string): boolean {
  const folders = program.includes('/') ? [''] : (process.env.PATH ?? '').split(path.delimiter)
  const endings = ['', ...(process.env.PATHEXT?.split(';') ?? [])]
  return folders.some((folder) =>
    endings.some((ending) => fs.existsSync(path.resolve(cwd, folder, program + ending))),
  )
}

function runScript({ command: [program, ...args], cwd, env, needs }: ScriptRun): number {
  const lacking = [
    ...needs.programs
      .filter((name) => !isInstalled(name, cwd))
      .map((name) => `This behavior needs the program "${name}". Install it, or add it to PATH.`),
    ...needs.variables
      .filter((name) => !process.env[name])
      .map((name) => `This behavior needs the environment variable ${name}. Set it.`),
  ]
  if (lacking.length > 0) return fail(lacking, EXIT.failed)
  const options = { cwd, env: { ...process.env, ...env }, stdio: 'inherit' } as const
  const { status, signal, error } = spawnSync(program!, args, options)
  if (error) return fail([`Could not start "${program}": ${error.message}.`], EXIT.failed)
  // As a shell reports it.
  return signal ? 128 + os.constants.signals[signal] : (status ?? EXIT.failed)
}
