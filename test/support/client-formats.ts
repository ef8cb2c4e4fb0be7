// One small, clean sample for each reader of a client's own files, of plugins and of project settings.
import { stringify } from 'yaml'
import { CLIENT_PLACES } from '../../packages/core/src/project/client-files.ts'
import { PLUGIN_LAYOUTS } from '../../packages/core/src/platforms/plugin-layouts.ts'
import { SETTINGS_FILES } from '../../packages/core/src/project/settings/files.ts'
import { markdown } from './project.ts'

const json = (data) => `${JSON.stringify(data, null, 2)}\n`
const nested = (keys, value) => keys.reduceRight((inner, key) => ({ [key]: inner }), value)

const SERVER = { command: 'bakery', args: ['café'], env: { OVEN: 'hot' } }
const COMMAND = 'echo café'
const HANDLER = { type: 'command', command: COMMAND }
const POLICY = { allow: ['Bash(npm test)'], deny: ['Read(café/**)', 'Bash(rm *)'] }
const DESCRIPTION = 'Bakes for the café.'
const BODY = '# Baking\n\nOpen the café.\nThen bake.'
const SKILL = markdown(`name: bake\ndescription: ${DESCRIPTION}`, BODY)

const grouped = (event) => ({ [event]: [{ hooks: [HANDLER] }] })
const HOOKS = {
  antigravity: { guard: { PreToolUse: [{ matcher: 'run_command', hooks: [HANDLER] }] } },
  copilot: { preToolUse: [{ type: 'command', bash: COMMAND }] },
  crush: { PreToolUse: [{ command: COMMAND }] },
  cursor: { beforeShellExecution: [{ command: COMMAND }] },
  gemini: grouped('BeforeTool'),
  kiro: [{ name: 'guard', trigger: 'PreToolUse', matcher: 'fs_write', action: HANDLER }],
  windsurf: { pre_run_command: [{ command: COMMAND }] },
}
const hooksOf = (platform) => HOOKS[platform] ?? grouped('PreToolUse')
const VERSIONS = { copilot: 1, cursor: 1, kiro: 'v1' }

const TOML = {
  'mcp-server': `[mcp_servers.bakery]\ncommand = "bakery"\nargs = [\n  "café"\n]\n`,
  hook: `[[hooks.PreToolUse]]\n\n[[hooks.PreToolUse.hooks]]\ntype = "command"\ncommand = "${COMMAND}"\n`,
  agent: `name = "baker"\ndescription = "${DESCRIPTION}"\nsandbox_mode = "read-only"\ndeveloper_instructions = """\n${BODY}\n"""\n`,
  command: `description = "${DESCRIPTION}"\nprompt = """\n${BODY}\n"""\n`,
}

function settingsText({ kind, path, under, platform }) {
  if (path.endsWith('.toml')) return TOML[kind]
  if (kind === 'permissions') return json(nested(under, POLICY))
  if (kind === 'hook') {
    const keys = platform === 'kiro' ? ['hooks'] : under
    return json({ version: VERSIONS[platform], ...nested(keys, hooksOf(platform)) })
  }
  const server = under.join() === 'mcp' && platform !== 'crush'
  const data = nested(under, {
    bakery: server ? { type: 'local', command: ['bakery', 'café'] } : SERVER,
  })
  return /\.ya?ml$/.test(path) ? stringify(data) : json(data)
}

/** With a second source, a file that is passed over is not reported as an empty project. */
const OTHER = 'skills/other/SKILL.md'

/** `file` is the one whose form is varied. */
const sample = (file, text, files = {}, options = {}) => ({
  file,
  files: { [file]: text, [OTHER]: markdown('name: other\ndescription: Does the rest.'), ...files },
  options,
})
const inPlace = (file, text) => sample(file, text, {}, { include: [file, OTHER] })

const settings = SETTINGS_FILES.map((each) => [
  `${each.kind} in ${each.path}`,
  inPlace(each.path.replace('*', 'guard'), settingsText(each)),
])

const GLOBS = 'src/**'
const RULE_KEYS = {
  '.augment': `type: agent_requested\ndescription: ${DESCRIPTION}`,
  '.cursor': `globs: ${GLOBS}\nalwaysApply: false`,
  '.trae': `globs: ${GLOBS}\nalwaysApply: false`,
  '.github': `applyTo: '${GLOBS}'`,
  '.kiro': `inclusion: fileMatch\nfileMatchPattern: '${GLOBS}'`,
  ...Object.fromEntries(
    ['.windsurf', '.devin', '.agent', '.agents'].map((home) => [
      home,
      `trigger: glob\nglobs: ${GLOBS}`,
    ]),
  ),
}
const AGENT_KEYS = {
  opencode: 'mode: subagent\npermission:\n  edit: deny',
  kilo: 'mode: subagent\npermission:\n  edit: deny',
  cursor: 'readonly: true',
  copilot: 'tools:\n  - read',
  kiro: 'tools:\n  - read',
  gemini: 'tools:\n  - read_file',
  qwen: 'tools:\n  - read_file',
}
const ENDINGS = '.mdc .md .agent.md .prompt.md .instructions.md .toml .json .yaml /agent.md'.split(
  ' ',
)

function definitionText({ path, kind, platform }, ending) {
  if (ending === '.toml') return TOML[kind]
  const data = { name: 'baker', description: DESCRIPTION, prompt: BODY, tools: ['read'] }
  if (ending === '.json') return json(data)
  const keys = {
    rule: RULE_KEYS[path.split('/')[0]] ?? `paths:\n  - ${GLOBS}`,
    agent: `name: baker\ndescription: ${DESCRIPTION}\n${AGENT_KEYS[platform] ?? 'tools:\n  - Read'}`,
  }
  return markdown(keys[kind] ?? `description: ${DESCRIPTION}`, BODY)
}

const definitions = CLIENT_PLACES.flatMap((place) => {
  const { path, kind, ending, isInstructions } = place
  if (isInstructions)
    return [[path, sample(path, `${BODY}\n`, {}, { include: [`**/{${path},AGENTS.md}`, OTHER] })]]
  if (!['agent', 'command', 'rule'].includes(kind) || !ending) return []
  const fitting = ENDINGS.filter((each) => ending.test(`baker${each}`))
  const isRedundant = (each) => /.\.md$/.test(each) && fitting.includes('.md')
  return fitting
    .filter((each) => !isRedundant(each))
    .map((each) => [
      `${path}/*${each}`,
      inPlace(`${path}/baker${each}`, definitionText(place, each)),
    ])
})

const plugins = PLUGIN_LAYOUTS.flatMap(({ platform, manifest, marketplace, schema, keys }) => {
  const data = {
    $schema: schema && `https://${schema}/schemas/1.0.0/plugin.schema.json`,
    name: 'bakery',
    version: '1.0.0',
    description: DESCRIPTION,
    ...(keys.skills && { skills: './recipes/' }),
    ...(!schema && { mcpServers: { bakery: SERVER } }),
  }
  const members = { [`plugins/shop/${keys.skills ? 'recipes' : 'skills'}/bake/SKILL.md`]: SKILL }
  const own = { [`plugins/shop/${manifest}`]: json(data), ...members }
  const bare = {
    [`plugins/shop/${manifest}`]: json({ ...data, mcpServers: undefined }),
    ...members,
  }
  const part = (file, content) => [
    `${file} of a ${platform} plugin`,
    sample(`plugins/shop/${file}`, json(content), bare),
  ]
  const listing = {
    name: 'town',
    owner: { name: 'Café' },
    plugins: [{ name: 'bakery', description: DESCRIPTION, source: './far/away/shop' }],
  }
  return [
    [`${manifest} of ${platform}`, sample(`plugins/shop/${manifest}`, json(data), own)],
    !schema && part('hooks/hooks.json', { version: VERSIONS[platform], hooks: hooksOf(platform) }),
    platform !== 'gemini' &&
      part(schema ? 'mcp.json' : '.mcp.json', { mcpServers: { bakery: SERVER } }),
    marketplace && [
      marketplace,
      sample(marketplace, json(listing), { 'far/away/shop/skills/bake/SKILL.md': SKILL }),
    ],
  ].filter(Boolean)
})

const CONFIG = 'agentmill.config.json'
const KIT = {
  'node_modules/kit/package.json': json({ name: 'kit', version: '1.0.0', description: 'Café' }),
  'node_modules/kit/agentmill.config.json': json({ srcDir: 'ai', define: { shop: 'café' } }),
  'node_modules/kit/ai/skills/bake/SKILL.md': `${SKILL}<!-- agentmill:value shop -->\n`,
  'node_modules/kit/ai/rules/tidy.md': 'Tidy up.\n',
  'node_modules/kit/ai/mcp/bakery.yaml': stringify(SERVER),
  [CONFIG]: json({ extends: [{ from: 'kit', omit: ['rule:tidy'] }], define: { town: 'café' } }),
}
const ofKit = (file) => sample(file, KIT[file], KIT)

export const CLIENT_FORMATS = Object.fromEntries([
  ...settings,
  ...definitions,
  ...plugins,
  ['permissions in YAML', sample('permissions/base.yaml', stringify(POLICY))],
  ['permissions in JSON', sample('permissions/base.json', json(POLICY))],
  ['a config with extends', ofKit(CONFIG)],
  ["an extended package's config", ofKit(`node_modules/kit/${CONFIG}`)],
  ["an extended package's package.json", ofKit('node_modules/kit/package.json')],
  [
    'suppressions',
    sample(
      'agentmill-suppressions.json',
      json({ 'agents/café.md': { 'require-description': { '*': 1 } } }),
      { 'agents/café.md': markdown('name: cafe') },
    ),
  ],
])
