import { oneLine } from '../syntax/markdown.ts'

/** One word that a POSIX shell takes literally. */
export function shellWord(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`
}

export function shellLine(words: string[]): string {
  return words.map(shellWord).join(' ')
}

export function exportLines(env: Record<string, string> = {}): string[] {
  return Object.entries(env).map(([name, value]) => `export ${name}=${shellWord(value)}`)
}

/** A script that stops at the first command to fail. */
export function shellScript(comment: string, lines: string[]): string {
  return ['#!/bin/sh', `# ${oneLine(comment)}`, 'set -eu', '', ...lines, ''].join('\n')
}
