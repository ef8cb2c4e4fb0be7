import { isUtf8 } from 'node:buffer'
import type { Finding } from '../model/document.ts'
import { isTooLong, MAX_SOURCE_LENGTH } from '../model/source-size.ts'
import { tooLong } from './limits.ts'
import { error } from './reading.ts'

type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be'

const SAMPLE_BYTES = 512
const REPLACEMENT = '\ufffd'

function encodingOf(bytes: Uint8Array): Encoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le'
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be'
  // Without a mark, UTF-16 shows as a zero on the same side of every ASCII character.
  const sample = bytes.subarray(0, SAMPLE_BYTES)
  if (!sample.includes(0)) return 'utf-8'
  const even = sample.filter((byte, index) => byte === 0 && index % 2 === 0).length
  const odd = sample.filter((byte, index) => byte === 0 && index % 2 === 1).length
  const isPlain = (most: number, other: number) => most > sample.length / 8 && most > other * 8
  if (isPlain(odd, even)) return 'utf-16le'
  return isPlain(even, odd) ? 'utf-16be' : 'utf-8'
}

/** Without a byte order mark. Invalid bytes become U+FFFD: ask `encodingProblem` about them. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes)
}

/** `text` in the encoding of the valid `original`, behind the same byte order mark. */
export function encodeLike(original: Uint8Array, text: string): Buffer {
  const encoding = encodingOf(original)
  const [mark] = /^\ufeff*/.exec(new TextDecoder(encoding, { ignoreBOM: true }).decode(original))!
  const bytes = Buffer.from(mark + text, encoding === 'utf-8' ? 'utf8' : 'utf16le')
  return encoding === 'utf-16be' ? bytes.swap16() : bytes
}

/** The first U+FFFD that stands for invalid bytes, and not for one that the author typed. */
function firstInvalidUtf8(bytes: Uint8Array, text: string): number {
  let byte = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0
  let offset = 0
  for (const part of text.split(REPLACEMENT)) {
    offset += part.length
    byte += Buffer.byteLength(part)
    if (bytes[byte] !== 0xef || bytes[byte + 1] !== 0xbf || bytes[byte + 2] !== 0xbd) break
    offset += 1
    byte += 3
  }
  return offset
}

function isUtf16(bytes: Uint8Array, encoding: Encoding): boolean {
  try {
    new TextDecoder(encoding, { fatal: true }).decode(bytes)
    return true
  } catch {
    return false
  }
}

/** An error at the first character of `decodeText(bytes)` that could not be decoded, if any. */
export function encodingProblem(bytes: Uint8Array): Finding | undefined {
  // A huge file is not read to its end, and may break off inside a character.
  if (bytes.length > MAX_SOURCE_LENGTH && isTooLong(decodeText(bytes))) return tooLong()
  const encoding = encodingOf(bytes)
  const isValid = encoding === 'utf-8' ? isUtf8(bytes) : isUtf16(bytes, encoding)
  if (isValid && !bytes.includes(0)) return undefined
  const text = decodeText(bytes)
  const at = (start: number, fault: string) =>
    error({ start, end: start + 1 }, `${fault} Save the file as UTF-8.`)
  if (text.includes('\0')) {
    return at(text.indexOf('\0'), 'This is a zero byte, so the file is binary or wrongly encoded.')
  }
  if (isValid) return undefined
  return encoding === 'utf-8'
    ? at(
        firstInvalidUtf8(bytes, text),
        'This character is not valid UTF-8; the encoding may be Windows-1252 ("ANSI").',
      )
    : at(text.indexOf(REPLACEMENT), 'This character is not valid UTF-16.')
}
