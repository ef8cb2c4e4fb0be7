import type { Diagnostic } from '../../core/src/index.ts'
import { printProblem } from './print.ts'

export const EXIT = { ok: 0, failed: 1, badUsage: 2 } as const

/** The exit code of a command that has failed with these diagnostics. */
export function failureCode(diagnostics: Diagnostic[]): number {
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
