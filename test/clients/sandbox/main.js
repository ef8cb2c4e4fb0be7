// The first process inside the namespaces. It prints the report as JSON.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { CLIENTS } from '../recipes/index.js'
import { findToolResult, startMockModel } from './mock-model.js'
import { runProgram, runProgramToFile } from './processes.js'

function requireIsolation() {
  const links = JSON.parse(execFileSync('ip', ['-json', 'link']))
  if (process.pid !== 1 || links.some((link) => link.flags?.includes('UP'))) {
    throw new Error('Not isolated: refusing to start a client.')
  }
}

function writeHome(name, content) {
  const file = path.join(process.env.HOME, name)
  fs.mkdirSync(path.dirname(file), { recursive: true })
  fs.writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content))
}

async function main({ client, executable, shell, capture, commands }) {
  requireIsolation()
  execFileSync('ip', ['link', 'set', 'lo', 'up'])
  execFileSync('git', ['init', '--quiet'], { stdio: 'ignore' })

  const recipe = CLIENTS[client]
  if (shell && !recipe.shellCall) throw new Error(`The shell option does not work for ${client}.`)
  const model = await startMockModel(shell && recipe.shellCall(shell))
  const project = process.cwd()
  const command = /\.m?js$/.test(executable) ? [process.execPath, executable] : [executable]
  try {
    const found = await recipe.observe({
      run: (args, options) => runProgram([...command, ...args], options),
      runToFile: (args, options) => runProgramToFile([...command, ...args], options),
      writeHome,
      home: process.env.HOME,
      project,
      model,
      shell,
      capture,
      commands,
    })
    const errors = found.errors.map((error) => error.replaceAll(`${project}/`, '').trim())
    // Names are not made unique: one that was loaded twice should fail a test.
    const names = (kind) => (found[kind] ?? []).sort()
    return {
      skills: names('skills'),
      agents: names('agents'),
      commands: names('commands'),
      mcpServers: names('mcpServers'),
      errors: [...new Set(errors)],
      unobserved: recipe.unobserved,
      toolResult: shell ? (findToolResult(model.requests) ?? null) : undefined,
      requests: capture ? model.requests : undefined,
    }
  } finally {
    model.close()
  }
}

try {
  console.log(JSON.stringify(await main(JSON.parse(process.argv[2]))))
} catch (error) {
  console.error(error.message)
  process.exitCode = 2
}
