import { formatDiagnostics } from '../../core/src/index.ts'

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
export function printDiagnostics(...args: Parameters<typeof formatDiagnostics>): void {
  const text = formatDiagnostics(...args)
  if (text) printProblem(`${text}\n`)
}
