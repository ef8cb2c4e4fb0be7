// The clients' own files, plugins and project settings, in the forms that people and editors save them.
import { describe, expect, test } from 'vitest'
import { gitIgnoreTest } from '../../packages/core/src/fs/git-ignore.ts'
import { compile } from '../../packages/core/src/public.ts'
import { CLIENT_FORMATS } from '../support/client-formats.ts'
import { makeProject } from '../support/project.ts'
import { crlf, ENCODINGS } from '../support/saved-forms.ts'

/** Builds a sample, with `form` applied to its file. */
async function build(name, form = (text) => text, targets = ['claude', 'codex']) {
  const { file, files, options } = CLIENT_FORMATS[name]
  const root = makeProject({ ...files, [file]: form(files[file]) })
  const { artifacts, diagnostics, sources } = await compile({ root, targets, ...options })
  return {
    count: sources.length,
    output: Object.fromEntries(
      artifacts.map((each) => [each.path, `${Buffer.from(each.content)}`]),
    ),
    messages: diagnostics.map(({ message }) => message),
  }
}

const replacing = (from, to) => (text) => text.replace(from, to)
const noBreak = (text) => text.replace(/^ +/gm, (indent) => '\u00a0'.repeat(indent.length))

test.each(Object.keys(CLIENT_FORMATS))(
  '%s gives the clean result as Windows saves it',
  async (name) => {
    const clean = await build(name)
    // One source is in every sample.
    expect(clean.count).toBeGreaterThan(1)
    for (const form of ['a byte order mark and CRLF', 'UTF-16 LE and CRLF'])
      expect(await build(name, ENCODINGS[form]), form).toEqual(clean)
  },
)

describe('a key in another form is named', () => {
  test.each([
    ['hook in .claude/settings.json', 'hooks', 'Hooks', 'hooks'],
    ['hook in .github/hooks/*.json', 'hooks', 'Hooks', 'hooks'],
    ['hook in .kiro/hooks/*.json', 'hooks', 'Hooks', 'hooks'],
    ['permissions in .claude/settings.json', 'permissions', 'Permissions', 'permissions'],
    ['permissions in .claude/settings.json', 'deny', 'Deny', 'permissions'],
    ['mcp-server in .codex/config.toml', 'mcp_servers', 'mcpServers', 'servers'],
    ['mcp-server in .gemini/settings.json', 'mcpServers', 'mcp_servers', 'servers'],
    ['mcp-server in .openclaw/mcp.json', 'servers', 'Servers', 'servers'],
  ])('%s: %s as %s', async (name, key, typed, noun) => {
    const { messages } = await build(name, replacing(key, typed))
    expect(messages.filter((each) => each.includes(typed))).toEqual([
      `Other clients go without the ${noun} under "${typed}". Rename the key to "${key}".`,
    ])
  })

  test("in an OpenCode agent's permissions", async () => {
    const { messages } = await build('.opencode/agents/*.md', replacing('edit:', 'Edit:'))
    expect(messages).toContain('Other targets go without the rule for "Edit". Did you mean "edit"?')
  })
})

test("Copilot's plugin.json is recognised with capitalised keys", async () => {
  const name = 'plugin.json of copilot'
  const { output } = await build(
    name,
    replacing(/"name"|"skills"/g, (key) => key.toUpperCase()),
  )
  expect(output).toEqual((await build(name)).output)
})

describe('an invisible character', () => {
  test.each([
    'mcp-server in .mcp.json',
    'mcp-server in .codex/config.toml',
    '.kiro/agents/*.json',
    'plugin.json of copilot',
    'a config with extends',
  ])('is named in %s', async (name) => {
    const { messages } = await build(name, noBreak)
    expect(messages.join('\n')).toContain('This is a no-break space. Use an ordinary space.')
  })

  test('is named by its code point', async () => {
    const { messages } = await build('permissions in JSON', replacing('"deny"', '\u200b"deny"'))
    expect(messages).toEqual(['This is the invisible character U+200B. Remove it.'])
  })

  test("that indents a YAML key does not lose an agent's limits", async () => {
    const [name, targets] = ['.opencode/agents/*.md', ['codex']]
    const { output, messages } = await build(name, noBreak, targets)
    expect(output).toEqual((await build(name, undefined, targets)).output)
    expect(messages.join('\n')).toContain('This is a no-break space')
  })
})

test.each([
  ['.cline/agents/*.yaml', () => 'name: baker\ndescription: Bakes.\n', 'It is not in the format'],
  ['.kiro/agents/*.json', replacing(',', ''), 'A comma is missing'],
])('an agent in %s that cannot be read is reported', async (name, form, cause) => {
  const { messages } = await build(name, form)
  expect(messages.join('\n')).toContain(`Other clients go without this agent. ${cause}`)
})

test.each([
  ['CRLF', crlf],
  ['a byte order mark', ENCODINGS['a byte order mark']],
  ['no final newline', (text) => text.trimEnd()],
  ['trailing spaces', replacing(/\n/g, '  \n')],
  ['a comment', (text) => `# Ours\n${text}`],
])('a .gitignore is read with %s', (_, form) => {
  const read = (file) => (file === '.gitignore' ? form('first\nlast/\n') : '')
  const isIgnored = gitIgnoreTest(makeProject({ '.git/HEAD': '' }), read)
  expect(['first', 'last/a', 'other'].map((file) => isIgnored(file))).toEqual([true, true, false])
})
