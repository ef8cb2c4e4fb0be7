// Takes a corpus folder (see test/corpus/run.js) and target ids, both optional. Nothing is deployed.
// Vitest reads its own arguments as file filters, so the folder is passed in the environment.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'

const args = process.argv.slice(2)
const isFilter = (arg) => arg.startsWith('-') || fs.existsSync(own(`${arg}.test.ts`))
const own = (name) => path.join(import.meta.dirname, name)

const folder = args.length > 0 && !isFilter(args[0]) ? args.shift() : undefined
const corpus = folder ? path.resolve(process.env.INIT_CWD ?? '', folder) : ''
if (corpus && !fs.existsSync(path.join(corpus, 'openclaw'))) {
  console.error('Usage: npm run test:cloud -- [folder that holds openclaw] [target...]')
  process.exit(2)
}

const { status } = spawnSync('vitest', ['run', '--config', own('vitest.config.js'), ...args], {
  env: { ...process.env, TEST_CORPUS: corpus },
  stdio: 'inherit',
})
process.exitCode = status ?? 1
