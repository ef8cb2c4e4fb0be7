import fs from 'node:fs'
import path from 'node:path'
import type { Position } from '../model/diagnostic.ts'
import { readBounded } from '../model/source-size.ts'
import { decodeText, withLf } from '../model/text.ts'
import { type Colors, printable } from './text.ts'

const WIDTH = 100
const LINES_BEFORE = 2
const LINES_AFTER = 1

/** Reads each file once. One that cannot be read has no lines, and so gets no frame. */
export function lineReader(root: string): (file: string) => string[] {
  const cache = new Map<string, string[]>()
  return (file) => {
    const lines = cache.get(file) ?? readLines(path.resolve(root, file))
    cache.set(file, lines)
    return lines
  }
}

function readLines(file: string): string[] {
  try {
    // Reading a named pipe would never return.
    if (!fs.statSync(file).isFile()) return []
    return withLf(decodeText(readBounded(file))).split('\n')
  } catch {
    return []
  }
}

export function codeFrame(lines: string[], { line, column }: Position, colors: Colors): string[] {
  const marked = lines[line - 1]
  if (marked === undefined) return []
  const offset = Math.max(0, Math.min(column - 1, marked.length))
  const start = offset < WIDTH ? 0 : offset - WIDTH / 2
  const first = Math.max(1, line - LINES_BEFORE)
  const shown = lines.slice(first - 1, line + LINES_AFTER)
  const digits = String(first + shown.length - 1).length
  const gutter = (label: number | '') => colors.dim(`${String(label).padStart(digits)} |`)

  return shown.flatMap((text, index) => {
    const row = `${gutter(first + index)} ${clip(text, start)}`.trimEnd()
    if (first + index !== line) return `  ${row}`
    const indent = ' '.repeat(displayWidth(clip(marked.slice(0, offset), start)))
    return [`${colors.red('>')} ${row}`, `  ${gutter('')} ${indent}${colors.red('^')}`]
  })
}

function clip(text: string, start: number): string {
  const before = start > 0 && text ? '…' : ''
  const after = text.length > start + WIDTH ? '…' : ''
  return before + printable(text.slice(start, start + WIDTH)) + after
}

const DOUBLE_WIDTH =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303F\uFF01-\uFF60]/gu

function displayWidth(text: string): number {
  return Array.from(text.replace(/\p{M}/gu, '').replace(DOUBLE_WIDTH, '  ')).length
}
