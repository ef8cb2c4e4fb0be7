// Takes `schemas/` of https://github.com/cursor/plugins, `schemas/1.0.0/` of
// https://github.com/agentplugins/agent-plugins-spec, and any further projects to compile.
// Vitest reads its own arguments as file filters, so the folders travel in the environment.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'

const folders = process.argv.slice(2).map((each) => path.resolve(process.env.INIT_CWD ?? '', each))
const [cursor = '', standard = '', ...projects] = folders
const needed = [`${cursor}/marketplace.schema.json`, `${standard}/mcp.schema.json`, ...projects]
if (!needed.every((each) => fs.existsSync(each))) {
  console.error(
    "Usage: npm run test:schemas -- <Cursor's schemas> <Agent Plugins' schemas> [project...]",
  )
  process.exit(2)
}

const config = path.join(import.meta.dirname, 'vitest.config.js')
const { status } = spawnSync('vitest', ['run', '--config', config], {
  env: { ...process.env, TEST_SCHEMAS: JSON.stringify({ cursor, standard, projects }) },
  stdio: 'inherit',
})
process.exitCode = status ?? 1
