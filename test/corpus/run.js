// The folder holds `plugins` (that folder of wshobson/agents), `openclaw` (OpenClaw's bundled
// skills), `aiwg` (`frameworks` and `addons` of jmagly/aiwg) and, optionally, `agentshift` (its samples).
// Vitest reads its own arguments as file filters, so the folder travels in the environment.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'

const REPOSITORIES = ['plugins', 'openclaw', 'aiwg']

const [folder, ...vitestArgs] = process.argv.slice(2)
const corpus = folder && path.resolve(process.env.INIT_CWD ?? '', folder)
if (!corpus || !REPOSITORIES.every((name) => fs.existsSync(path.join(corpus, name)))) {
  console.error(`Usage: npm run test:corpus -- <folder that holds ${REPOSITORIES.join(', ')}>`)
  process.exit(2)
}

const config = path.join(import.meta.dirname, 'vitest.config.js')
const { status } = spawnSync('vitest', ['run', '--config', config, ...vitestArgs], {
  env: { ...process.env, TEST_CORPUS: corpus },
  stdio: 'inherit',
})
process.exitCode = status ?? 1
