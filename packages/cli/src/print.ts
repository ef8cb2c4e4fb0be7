export function print(text: string): void {
  process.stdout.write(`${text}\n`)
}

export function printProblem(text: string): void {
  process.stderr.write(`${text}\n`)
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2))
}
