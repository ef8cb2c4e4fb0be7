import fs from 'node:fs'
import path from 'node:path'

const REPOSITORY = path.resolve(import.meta.dirname, '../..')
const schema = JSON.parse(fs.readFileSync(path.join(REPOSITORY, 'schemas/config.schema.json')))

export const ALL_TARGETS = [
  ...['--target', schema.definitions.target.enum.join()],
  ...['--overflow', 'knowledge'],
]

/** The folder in which the system that started the suite has built the playground. */
export const REFERENCE = 'reference'

export function copyPlayground(root) {
  const filter = (file) => !/^(?:node_modules|dist-agents|\.agentmill)$/.test(path.basename(file))
  fs.cpSync(path.join(REPOSITORY, 'playground'), root, { recursive: true, filter })
  return root
}
