// Finds and runs another program, never through a shell.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { findGitBash } from '../../core/src/index.ts'
import { EXIT, failed } from './command.ts'

const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

const SHELL = /^(?:ba)?sh$/

const REASONS: Record<string, string> = {
  E2BIG: 'its arguments are too long for this system',
  ENAMETOOLONG: 'its arguments are too long for this system',
}

function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK)
    return fs.statSync(file).isFile()
  } catch {
    return false
  }
}

/** The file that a name stands for: on the PATH, or from `cwd` if it has a folder. */
export function findProgram(name: string, cwd: string): string | undefined {
  const endings = [...(process.env.PATHEXT?.split(';') ?? []), '']
  const filesIn = (folder: string) => endings.map((end) => path.resolve(cwd, folder, name + end))
  if (name.includes('/')) return filesIn('').find((file) => fs.existsSync(file))
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean)
  return folders.flatMap(filesIn).find(isExecutable)
}

/** A script's interpreter is named as on POSIX. Windows has no `/usr/bin`, and `sh` only with Git. */
export function forThisSystem([program = '', ...args]: string[]): string[] {
  const { platform, env } = process
  if (platform !== 'win32') return [program, ...args]
  const name = program.startsWith('/') ? path.posix.basename(program) : program
  const bash = SHELL.test(name) ? findGitBash({ platform, env, exists: fs.existsSync }) : undefined
  return [bash ?? name, ...args]
}

/** Gives it our terminal and our signals, and returns its exit code as a shell reports it. */
export async function runProgram(
  [program = '', ...args]: string[],
  cwd: string,
  env: NodeJS.ProcessEnv = {},
): Promise<number> {
  try {
    // Some programs trust PWD more than their working folder.
    const options = { cwd, env: { ...process.env, PWD: cwd, ...env }, stdio: 'inherit' } as const
    const child = spawn(program, args, options)
    const forward = (signal: NodeJS.Signals) => child.kill(signal)
    for (const signal of FORWARDED) process.on(signal, forward)
    const [status, signal] = (await once(child, 'exit').finally(() => {
      for (const each of FORWARDED) process.off(each, forward)
    })) as [number | null, NodeJS.Signals | null]
    return signal ? 128 + os.constants.signals[signal] : (status ?? EXIT.failed)
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException
    const advice =
      process.platform === 'win32' && SHELL.test(program) ? ' Install Git for Windows.' : ''
    return failed(`Could not start "${program}": ${REASONS[code] ?? message}.${advice}`)
  }
}
