// The least that a build can cost: read every source, write given bytes, parse nothing.
// Arguments: a list of `mode<TAB>size<TAB>path` lines, the files' bytes end to end, source folders.
import fs from 'node:fs'
import path from 'node:path'

const [list, pack, ...folders] = process.argv.slice(2)

function readAll(folder) {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) readAll(`${folder}/${entry.name}`)
    else fs.readFileSync(`${folder}/${entry.name}`)
  }
}
folders.forEach(readAll)

const packed = fs.openSync(pack)
const made = new Set()
let buffer = Buffer.alloc(0)
for (const line of fs.readFileSync(list, 'utf8').split('\n')) {
  const [mode, size, file] = line.split('\t')
  const folder = path.dirname(file)
  if (!made.has(folder)) fs.mkdirSync(folder, { recursive: true })
  made.add(folder)
  if (buffer.length < Number(size)) buffer = Buffer.allocUnsafe(Number(size))
  const bytes = buffer.subarray(0, Number(size))
  fs.readSync(packed, bytes)
  fs.writeFileSync(file, bytes, { mode: Number(mode) })
}
