// Vitest reads its own arguments as file filters, so ours travel in the environment.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { CLIENTS } from './recipes/index.js'

const args = process.argv.slice(2)
const clients = args.filter((arg) => Object.hasOwn(CLIENTS, arg))
const folders = args
  .filter((arg) => !clients.includes(arg))
  .map((arg) => path.resolve(process.env.INIT_CWD ?? '', arg))

if (folders.length > 1 || !folders.every((folder) => fs.existsSync(folder))) {
  console.error('Usage: npm run test:clients -- [sources folder] [client...]')
  console.error(`Clients: ${Object.keys(CLIENTS).join(', ')}`)
  process.exit(2)
}

const env = { ...process.env, TEST_CLIENTS: clients.join(), TEST_SOURCES: folders[0] ?? '' }
const config = path.join(import.meta.dirname, 'vitest.config.js')
const { status } = spawnSync('vitest', ['run', '--config', config], { env, stdio: 'inherit' })
process.exitCode = status ?? 1
