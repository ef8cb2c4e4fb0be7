// What the commands share: their types, exit codes, printing, and the names of kinds.
import { createRequire } from 'node:module'
import * as core from '../../core/src/index.ts'

export interface Flag {
  summary: string
  /** What `--help` calls the flag's value. A flag without one is a switch. */
  value?: string
  multiple?: boolean
  short?: string
  /** The only values that it takes. */
  choices?: readonly string[]
  /** The flags that cannot be given with this one. */
  excludes?: string | readonly string[]
}

/** Holds only the flags that were given, so that the config file decides the rest. */
type FlagValues<Flags> = {
  [Name in keyof Flags]?: Flags[Name] extends { multiple: true }
    ? string[]
    : Flags[Name] extends { value: string }
      ? string
      : boolean
}

export interface Input<Flags> {
  flags: FlagValues<Flags>
  positionals: string[]
}

export interface Command {
  summary: string
  /** Whole sentences that follow the summary in the command's own `--help`. */
  details?: string
  /** The arguments, as `--help` shows them. */
  usage: string
  flags: Record<string, Flag>
  /** An argument may be a sentence, which is no option even if it starts with `-`. */
  takesProse?: boolean
  /** Its `run` returns the exit code. */
  load(input: Input<object>): Promise<{ run(input: Input<object>): number | Promise<number> }>
}

export const EXIT = { ok: 0, failed: 1, badUsage: 2 } as const

/** The exit code of a command that has failed with these diagnostics. */
export function failureCode(diagnostics: core.Diagnostic[]): number {
  const isMisused = diagnostics.some(
    ({ severity, code }) => severity === 'error' && code === 'invalid-option',
  )
  return isMisused ? EXIT.badUsage : EXIT.failed
}

/** Prints the message, and returns the exit code. */
export function failed(message: string): number {
  printProblem(message)
  return EXIT.failed
}

export function misused(message: string): number {
  printProblem(message)
  return EXIT.badUsage
}

export function version(): string {
  const manifest = createRequire(import.meta.url)('agentmill/package.json') as { version: string }
  return manifest.version
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`)
}

export function printProblem(text: string): void {
  process.stderr.write(`${text}\n`)
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2))
}

/** Prints nothing when there are none. */
export function printDiagnostics(...args: Parameters<typeof core.formatDiagnostics>): void {
  const text = core.formatDiagnostics(...args)
  if (text) printProblem(`${text}\n`)
}

/** A kind may be typed as its folder is named. */
const KIND_NAMES = new Map<string, core.Kind>([
  ...core.KINDS.flatMap((kind) => [[kind, kind] as const, [core.pluralOf(kind), kind] as const]),
  ['mcp', 'mcp-server'],
  ['policy', 'permissions'],
])

export const THE_KINDS = `The kinds are ${core.KINDS.join(', ')}.`

export function kindNamed(word: string): core.Kind | undefined {
  return KIND_NAMES.get(word.toLowerCase())
}

export function unknownKind(word: string): string {
  return `Unknown kind "${word}".${core.didYouMean(word, KIND_NAMES.keys())} ${THE_KINDS}`
}
