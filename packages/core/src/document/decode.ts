import { isUtf8 } from 'node:buffer'
import type { Finding } from '../model/document.ts'
import { isTooLong, MAX_SOURCE_LENGTH } from '../model/source-size.ts'
import { decodeText, encodingOf, type Encoding } from '../model/text.ts'
import { tooLong } from './limits.ts'
import { error } from './reading.ts'

const REPLACEMENT = '\ufffd'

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
