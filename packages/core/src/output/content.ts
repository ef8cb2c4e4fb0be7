// Hashes, compares, splices and diffs the content of files.
import crypto from 'node:crypto'
import type * as Diff from 'diff'
import type { FileOutput } from '../types/artifact.ts'
import { lazyModule, once } from '../utils/memo.ts'
import { flatCopy } from '../utils/text.ts'
import type { Step } from './draft.ts'

export function hashOf(content: string | Uint8Array): string {
  return crypto.hash('sha256', content, 'hex').slice(0, 16)
}

const scratch = once(() => Buffer.allocUnsafeSlow(1 << 19))

/** The bytes of `content`, valid until the next call. */
export function borrowBytes(content: string | Uint8Array): Uint8Array {
  if (typeof content !== 'string') return content
  const text = flatCopy(content)
  if (text.length * 3 > scratch().length) return Buffer.from(text)
  return scratch().subarray(0, scratch().write(text))
}

/** All targets share the bytes of an asset, and a watcher's builds share an unchanged output. */
const hashes = new WeakMap<object, string>()

/** `bytes` are those of the content, if the caller has them. */
export function hashOfContent(holder: Pick<FileOutput, 'content'>, bytes?: Uint8Array): string {
  const { content } = holder
  const key = typeof content === 'string' ? holder : content
  if (!hashes.has(key)) hashes.set(key, hashOf(bytes ?? borrowBytes(content)))
  return hashes.get(key)!
}

function isBinary(bytes: Buffer): boolean {
  return bytes.includes(0)
}

export function withLineEnds(bytes: Buffer, eol: string): Buffer {
  if (isBinary(bytes)) return bytes
  return Buffer.from(bytes.toString('latin1').replace(/\r?\n/g, eol), 'latin1')
}

/** Git converts line ends in both directions, and neither is an edit. */
export function matchesHash(bytes: Buffer, hash: string): boolean {
  if (hashOf(bytes) === hash) return true
  return ['\n', '\r\n'].some((eol) => hashOf(withLineEnds(bytes, eol)) === hash)
}

export function lineEndOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? '\n'
}

export function splice(text: string, start: number, end: number, insert = ''): string {
  return text.slice(0, start) + insert + text.slice(end)
}

/** Inserts before the last line end, so that removing the passage restores a file that had none. */
export function appendPassage(text: string, passage: string, eol: string): string {
  const end = text.replace(/\r?\n$/, '').length
  return splice(text, end, end, `\n\n${passage}`.replaceAll('\n', eol))
}

export const diff = lazyModule<typeof Diff>('diff')

export function unifiedDiff(path: string, step: Step): string {
  const before = step.before ?? Buffer.alloc(0)
  const after = Buffer.from(step.content ?? '')
  const from = step.action === 'create' ? '/dev/null' : `a/${path}`
  const to = step.action === 'remove' ? '/dev/null' : `b/${path}`
  if (step.action === 'update' && before.equals(after)) {
    return `${path} should ${step.executable ? '' : 'not '}be executable\n`
  }
  if (isBinary(before) || isBinary(after)) return `Binary files ${from} and ${to} differ\n`
  return textDiff(from, to, before.toString(), after.toString())
}

export function textDiff(from: string, to: string, before: string, after: string): string {
  return diff()
    .createTwoFilesPatch(from, to, before, after, undefined, undefined, { context: 3 })
    .replace(/^=+\n/, '')
}
