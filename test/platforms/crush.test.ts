// Crush expands its settings as a shell would, and runs no hooks in subagents.
import { expect, test } from 'vitest'
import { compileFor } from '../support/compile.ts'
import { install } from '../support/install.ts'
import { makeProject, markdown } from '../support/project.ts'
import { CLIENTS } from './clients.ts'

test("a server's literal text is escaped, and its variables are not", async () => {
  const source = { description: 'A server.', command: 'db', args: ['$(id)', 'a\\b', '${KEY:-x}'] }
  const result = await compileFor('crush', { 'mcp/db.json': source })
  expect(result.data('crush.json').mcp.db.args).toEqual(['\\$(id)', 'a\\\\b', '${KEY:-x}'])
})

test('its servers are read in place, unless a command gives a value', async () => {
  const mcp = {
    db: { type: 'stdio', command: 'db', args: ['$KEY', '\\$5'] },
    vault: { type: 'stdio', command: 'db', env: { KEY: '$(pass db)' } },
  }
  const result = await compileFor('claude', { 'crush.json': { mcp } }, { include: ['crush.json'] })
  expect(result.data('.mcp.json').mcpServers).toEqual({
    db: { type: 'stdio', command: 'db', args: ['${KEY}', '$5'] },
  })
  expect(result.diagnostics.map(({ message }) => message).join()).toContain('without "vault"')
})

test('a whole tool is disabled, and a denied path is open to subagents', async () => {
  const deny = ['Bash', 'Read(.env)']
  const result = await compileFor('crush', { 'permissions/p.json': { deny } })
  expect(result.data('crush.json').options).toEqual({ disabled_tools: ['bash'] })
  expect(result.withCode('widened-access').map(({ message }) => message)).toContain(
    'Crush runs no hooks in a subagent, so one can get past Read(.env).',
  )
})

test('a command becomes a skill that its palette offers', async () => {
  const result = await compileFor('crush', { 'commands/fix.md': markdown('description: Fixes.') })
  expect(result.data('.agents/skills/fix/SKILL.md')['user-invocable']).toBe(true)
})

test.skipIf(process.platform === 'win32')('a guard of its own gets its variables elsewhere', () => {
  const command = `test "$CRUSH_TOOL_NAME $CRUSH_TOOL_INPUT_COMMAND" != "bash rm x" || echo '{"decision":"deny","reason":"No."}'`
  const root = makeProject({
    'agentmill.config.json': { include: ['crush.json'] },
    'crush.json': { hooks: { PreToolUse: [{ matcher: '^bash$', command }] } },
  })
  install(root, '--target', 'claude')
  expect(CLIENTS.claude.shell(root, 'rm x')).toEqual({ blocked: true, reason: 'No.' })
  expect(CLIENTS.claude.shell(root, 'ls')).toEqual({ blocked: false })
})

test('a command becomes a skill, for a reason of its own', async () => {
  const result = await compileFor('crush', { 'commands/ship.md': markdown('description: Ships.') })
  expect(result.withCode('degraded').map(({ message }) => message)).toContain(
    'Crush takes every $NAME in a command file for an argument, so this command becomes a skill.',
  )
})
