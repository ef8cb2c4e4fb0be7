// The kinds that make a client run something.
import { titleOf, toMarkdown, toYaml, type Scaffold } from './scaffold.ts'

const HOOK_SCRIPT = `import { readFileSync } from 'node:fs'
import process from 'node:process'

// The same on every platform: { event, platform, cwd, tool?, command?, files?, raw }
const { files = [] } = JSON.parse(readFileSync(0, 'utf8'))

const guarded = files.find((file) => /(?:^|[\\\\/])\\.env$/.test(file))
if (guarded) {
  // Exit code 2 blocks the action, and stderr tells the agent why.
  process.stderr.write(\`\${guarded} holds secrets. Ask the user to edit it.\\n\`)
  process.exitCode = 2
}
`

const BEHAVIOR_SCRIPT = `#!/bin/sh
set -eu

git status --short
`

export const hook: Scaffold = ({ id, base, description }) => {
  const script = `${base}hooks/${id}.mjs`
  const definition = {
    description: description ?? 'Keeps agents from writing to .env files.',
    event: 'pre-write',
    command: `node ${shellWord(script)}`,
    canBlock: true,
  }
  return [
    { path: `${base}hooks/${id}.yaml`, text: toYaml(definition) },
    { path: script, text: HOOK_SCRIPT },
  ]
}

function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `"${text.replace(/["$`\\]/g, '\\$&')}"`
}

export const behavior: Scaffold = ({ id, base, description }) => [
  {
    path: `${base}behaviors/${id}/BEHAVIOR.md`,
    text: toMarkdown(
      {
        name: id,
        version: '0.1.0',
        description: description ?? `Reports uncommitted changes. Use when asked to run ${id}.`,
        triggers: [`run ${id}`],
        scripts: { main: 'scripts/main.sh' },
      },
      `# ${titleOf(id)}`,
      'Run `scripts/main.sh`, and summarise what it prints.',
    ),
  },
  { path: `${base}behaviors/${id}/scripts/main.sh`, text: BEHAVIOR_SCRIPT, executable: true },
]

export const mcpServer: Scaffold = ({ id, base, description }) => [
  {
    path: `${base}mcp/${id}.yaml`,
    text:
      '# Name the program that starts the server. A remote one takes "url" and "headers" instead.\n' +
      toYaml({
        description: description ?? `Connects agents to ${id}.`,
        command: `${id}-mcp-server`,
        args: ['--stdio'],
      }),
  },
]

export const tool: Scaffold = ({ id, base, description }) => [
  {
    path: `${base}tools/${id}.yaml`,
    text: toYaml({
      description: description ?? `The ${id} command-line program.`,
      executable: id,
      installHint: `Install ${id} with your package manager.`,
    }),
  },
]
