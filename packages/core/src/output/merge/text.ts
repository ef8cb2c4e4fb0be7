import type { Position } from '../../model/diagnostic.ts'

export function lineEndOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? '\n'
}

export function splice(text: string, start: number, end: number, insert = ''): string {
  return text.slice(0, start) + insert + text.slice(end)
}

export function positionAt(text: string, offset: number): Position {
  const lines = text.slice(0, offset).split('\n')
  return { line: lines.length, column: lines.at(-1)!.length + 1 }
}

/** Goes in before the last line end, so that `removePassage` can tell whether there was one. */
export function appendPassage(text: string, passage: string): string {
  if (text === '') return `${passage}\n`
  const end = text.replace(/\r?\n$/, '').length
  return splice(text, end, end, `\n\n${passage}`.replaceAll('\n', lineEndOf(text)))
}

export function removePassage(text: string, start: number, end: number): string {
  if (start === 0) return text.slice(end).replace(/^(\r?\n){1,2}/, '')
  return text.slice(0, start).replace(/(\r?\n){1,2}$/, '') + text.slice(end)
}
