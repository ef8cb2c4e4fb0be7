// The limit on a source's size, and a way to read that never goes far past it.
import fs from 'node:fs'

/** Characters in one source. */
export const MAX_SOURCE_LENGTH = 2_000_000
/** No encoding takes more than four bytes for a character, or for its byte order mark. */
const MOST_BYTES = 4 * (MAX_SOURCE_LENGTH + 2)

export function isTooLong(text: string): boolean {
  return text.length > MAX_SOURCE_LENGTH
}

/** All of a file, or of a huge one so much that its text is sure to be too long. */
export function readBounded(file: string): Buffer {
  const descriptor = fs.openSync(file, 'r')
  try {
    // One byte more, so that a folder fails to be read even where its size is 0.
    const bytes = Buffer.allocUnsafe(Math.min(fs.fstatSync(descriptor).size + 1, MOST_BYTES))
    let length = 0
    let count: number
    do {
      count = fs.readSync(descriptor, bytes, length, bytes.length - length, null)
      length += count
    } while (count > 0 && length < bytes.length - 1)
    return bytes.subarray(0, length)
  } finally {
    fs.closeSync(descriptor)
  }
}

/** Whether `readBounded` may have left the end of the file unread. */
export function mayBeCut(bytes: Uint8Array): boolean {
  return bytes.length >= MOST_BYTES - 1
}
