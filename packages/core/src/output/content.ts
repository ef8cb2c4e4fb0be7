import crypto from 'node:crypto'
import { once } from '../model/lazy.ts'

export function hashOf(content: string | Uint8Array): string {
  return crypto.hash('sha256', content, 'hex').slice(0, 16)
}

const scratch = once(() => Buffer.allocUnsafeSlow(1 << 19))

/** The bytes of `content`, good until the next call. */
export function borrowBytes(content: string | Uint8Array): Uint8Array {
  if (typeof content !== 'string') return content
  // An output is a rope of a header and a body that all targets share. Encoding it as it is would
  // make V8 keep a flat copy of each; this way the copy is garbage at once.
  const rope = ` ${content}`
  if (rope.length * 3 > scratch().length) return Buffer.from(rope).subarray(1)
  return scratch().subarray(1, scratch().write(rope))
}

export function isBinary(bytes: Buffer): boolean {
  return bytes.includes(0)
}

export function withLineEnds(bytes: Buffer, eol: string): Buffer {
  if (isBinary(bytes)) return bytes
  return Buffer.from(bytes.toString('latin1').replace(/\r?\n/g, eol), 'latin1')
}

/** Git converts line ends in both directions, and neither is an edit. */
export function matchesHash(bytes: Buffer, hash: string): boolean {
  return (
    hashOf(bytes) === hash ||
    ['\n', '\r\n'].some((eol) => hashOf(withLineEnds(bytes, eol)) === hash)
  )
}
