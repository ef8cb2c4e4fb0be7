// Stored without compression, since zlib's output differs between versions and processors.
import { lazyModule } from '../../../model/lazy.ts'

const zlib = lazyModule<typeof import('node:zlib')>('node:zlib')

export const ACCENT = '#3B5BA9'

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4)
  bytes.writeUInt32BE(value)
  return bytes
}

function chunk(type: string, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat([Buffer.from(type), ...parts])
  return Buffer.concat([uint32(body.length - 4), body, uint32(zlib().crc32(body))])
}

function stored(data: Buffer): Buffer {
  const head = Buffer.from([0x78, 1, 1, 0, 0, 0, 0])
  head.writeUInt16LE(data.length, 3)
  head.writeUInt16LE(0xffff - data.length, 5)
  let [sum, sumOfSums] = [1, 0]
  for (const byte of data) {
    sum = (sum + byte) % 65521
    sumOfSums = (sumOfSums + sum) % 65521
  }
  return Buffer.concat([head, data, uint32(sumOfSums * 65536 + sum)])
}

/** A white ring on the accent colour, at one bit a pixel. */
function ring(size: number, radius: number, backgroundAlpha: number): Buffer {
  const stride = size / 8 + 1
  const rows = Buffer.alloc(stride * size)
  const middle = (size - 1) / 2
  for (let y = 0; y < size; y++) {
    for (let x = 0; x < size; x++) {
      const square = (x - middle) ** 2 + (y - middle) ** 2
      if (square <= radius ** 2 && square * 2 >= radius ** 2)
        rows[y * stride + 1 + (x >> 3)]! |= 0x80 >> (x & 7)
    }
  }
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', uint32(size), uint32(size), Buffer.from([1, 3, 0, 0, 0])),
    chunk('PLTE', Buffer.from(`${ACCENT.slice(1)}ffffff`, 'hex')),
    chunk('tRNS', Buffer.from([backgroundAlpha])),
    chunk('IDAT', stored(rows)),
    chunk('IEND'),
  ])
}

let drawn: Record<'color' | 'outline', Buffer> | undefined

export function icons() {
  return (drawn ??= { color: ring(192, 48, 255), outline: ring(32, 15, 0) })
}
