import type * as Toml from 'smol-toml'
import { isData, type Data } from '../../model/data.ts'
import { lazyModule } from '../../model/lazy.ts'
import { unicodeEscape } from '../../model/literals.ts'

const toml = lazyModule<typeof Toml>('smol-toml')

/** The library puts any string on one line, which would make a prompt unreadable in review. */
function multiline(text: string): string {
  // eslint-disable-next-line no-control-regex -- TOML forbids these characters unescaped
  const escaped = text.replace(/\\|"(?=""|"?$)|[\x00-\x08\x0b-\x1f\x7f]/g, (char) =>
    char === '\\' || char === '"' ? `\\${char}` : unicodeEscape(char),
  )
  return `"""\n${escaped}"""`
}

function table(entries: [string, unknown][]): string {
  return entries.length === 0 ? '' : `${toml().stringify(Object.fromEntries(entries)).trim()}\n`
}

function opensTable(value: unknown): boolean {
  return isData(value) || (Array.isArray(value) && value.length > 0 && value.every(isData))
}

/** A TOML file of `fields`, with `prompt` under `key` before the first table. */
export function tomlWithPrompt(fields: Data, key: string, prompt: string): string {
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined)
  const head = table(entries.filter(([, value]) => !opensTable(value)))
  const tables = table(entries.filter(([, value]) => opensTable(value)))
  return `${head}${key} = ${multiline(prompt)}\n${tables && `\n${tables}`}`
}
