import crypto from 'node:crypto'

export function hashOf(content: string | Uint8Array): string {
  return crypto.hash('sha256', content, 'hex').slice(0, 16)
}

/** Hashes each content once, however many targets share it. */
export function createHasher(): typeof hashOf {
  const hashes = new Map<string | Uint8Array, string>()
  return (content) => {
    let hash = hashes.get(content)
    if (hash === undefined) hashes.set(content, (hash = hashOf(content)))
    return hash
  }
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
