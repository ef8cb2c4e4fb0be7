// The sections of a target's page that come from its formats. Each gives a list of Markdown
// blocks, in which a falsy one stands for nothing.
import { PLATFORMS, TARGETS } from '../../packages/core/src/platforms/index.ts'
import { CLIENT_PLACES } from '../../packages/core/src/project/client-files.ts'
import { canAsk, canModifyOn } from '../../packages/core/src/render/hooks/abilities.ts'
import { groupBy, unique } from '../../packages/core/src/utils/data.ts'
import { canBlockOn } from '../../packages/core/src/utils/hook-events.ts'
import { withThousands } from '../../packages/core/src/utils/text.ts'
import { bullets, code, codes, compactTable } from './markdown.js'
import { commentOf, kindsWith, runOf, variablesIn } from './target-facts.js'

const FORMATS = {
  agents: 'Agents',
  skills: 'Skills',
  commands: 'Commands',
  rules: 'Rules',
  instructions: 'Instructions',
  mcp: 'MCP servers',
  hooks: 'Hooks',
  permissions: 'Permissions',
}

/** A format as the platform declares it, with its locations in every scope. */
const declared = (target, key) =>
  target[key] ?? (target.scope === 'project' && PLATFORMS.find(({ id }) => id === target.id)[key])

function placeOf(target, key, scope) {
  const format = declared(target, key)
  const place = format?.at?.[scope]?.write
  if (!place) return undefined
  const start = scope === 'user' ? '~/' : ''
  const file =
    key === 'skills'
      ? '/<name>/SKILL.md'
      : ['agents', 'commands', 'rules'].includes(key)
        ? `/<name>${format.ending ?? '.md'}`
        : ''
  return code(start + place.replace('{project}', '<project>') + file)
}

function alsoRead(target, key) {
  if (key === 'instructions')
    return (target.instructionFiles?.files ?? [])
      .map(({ name }) => name)
      .filter((name) => name !== target.instructions?.path)
  const { at, loading, otherFiles = [] } = target[key] ?? {}
  return unique([
    ...(at?.project?.alsoReads ?? []),
    ...(loading?.otherFolders ?? []),
    ...otherFiles.map(({ path }) => path),
  ])
}

export function files(target) {
  const { plugin, user, commands } = target
  const rows = (cells) => Object.entries(FORMATS).map(([key, name]) => [name, ...cells(key)])
  if (plugin)
    return [
      `Each [package](../packages.md) becomes a plugin in ${code(`${plugin.folder}/<id>/`)} of the target's output folder.` +
        (plugin.marketplace ? ` ${code(plugin.marketplace.path)} lists the plugins.` : ''),
      compactTable(
        ['Content', 'Path in the plugin'],
        [
          ['Manifest', code(plugin.manifest.path)],
          ...rows((key) => [placeOf(target, key, 'plugin')]),
        ],
      ),
    ]
  return [
    compactTable(
      ['Content', 'Written in a project', 'Written with `--global`', 'Also read in a project'],
      rows((key) => [
        placeOf(target, key, 'project'),
        placeOf(target, key, 'user'),
        codes(alsoRead(target, key)),
      ]),
    ),
    commands?.ownDialectOnly &&
      `Only a command whose source is in this client's own format${commands.ending ? ` (${code(commands.ending)})` : ''} is written to ${code(commands.folder)}. Other commands become skills.`,
    user?.moved &&
      `[User-level installs](../install.md#user-level-installs) follow ${code(user.moved.by)} when it is set.`,
  ]
}

export function kinds(target) {
  const line = (support, text) => {
    const names = kindsWith(support, target)
    return names.length > 0 && `${text}: ${codes(names)}.`
  }
  return [
    bullets([
      line('native', '**Native**'),
      line(
        'adapted',
        '**Adapted** (written in another form, such as a skill, or supported in part)',
      ),
      line(
        'absent',
        '**Absent** (reported and left out; the members of a package are still written)',
      ),
    ]),
  ]
}

export function sources(target) {
  const places = CLIENT_PLACES.filter(({ platform }) => platform === target.id).map(
    ({ path, ending }) => (ending ? `${path}/` : path),
  )
  return [
    places.length > 0 &&
      `These can be [sources where they are](../in-place.md): ${codes(unique(places))}.`,
    commentOf(target).sources.join(' '),
  ]
}

export function tools({ tools }) {
  if (!tools) return []
  const same = Object.keys(tools.names).filter((ours) => tools.names[ours].join() === ours)
  const rows = Object.entries(tools.names)
    .filter(([ours]) => !same.includes(ours))
    .map(([ours, theirs]) => [code(ours), codes(theirs)])
  if (tools.mcp) {
    rows.push([code('mcp__server'), code(tools.mcp('server', undefined))])
    if (!tools.wholeServersOnly)
      rows.push([code('mcp__server__tool'), code(tools.mcp('server', 'tool'))])
  }
  return [
    compactTable(['In a source', 'In this client'], rows),
    same.length > 0 && `These keep their names: ${codes(same)}.`,
    tools.wholeServersOnly && 'An agent can be given a whole MCP server, but not one of its tools.',
  ]
}

const PLACEHOLDERS = {
  $ARGUMENTS: (syntax) => syntax.allArguments,
  '$ARGUMENTS[0]': (syntax) => syntax.argument?.(0),
  $name: (syntax) => (syntax.namedArguments ? '$name' : syntax.argument?.(0)),
  '!`command`': (syntax) => syntax.shell?.('command'),
  '${CLAUDE_SKILL_DIR}': (syntax) => syntax.skillFolder,
}

export function placeholders({ skills, commands }) {
  const formats = [skills, ...(commands && !commands.ownDialectOnly ? [commands] : [])]
  const rows = Object.entries(PLACEHOLDERS).map(([ours, read]) => [
    code(ours),
    ...formats.map(({ syntax }) => (read(syntax) ? code(read(syntax)) : '')),
  ])
  const table = compactTable(['In a source', 'In a skill', 'In a command'], rows)
  return [
    table,
    `${table ? 'Any other' : 'Every'} [placeholder](README.md#placeholders) is replaced by a description in words.`,
  ]
}

const PAST = {
  rejects: 'Error: the file would be rejected',
  cuts: 'Warning: the client cuts the text',
  undocumented: 'Warning: the effect is not documented',
}

export function sizes({ skills, agents, commands, rules, instructions, promptLimit }) {
  const row = (name, limit) => [
    name,
    limit && `${withThousands(limit.max)} ${limit.unit ?? 'characters'}`,
    limit && (PAST[limit.past] ?? limit.past),
  ]
  return [
    compactTable(
      ['What', 'Limit', 'Above the limit'],
      [
        row('Prompt', promptLimit),
        row('Skill description', skills.descriptionLimit),
        row('Skill', skills.bodyLimit),
        row(
          'Skills listed',
          skills.listing && { max: skills.listing, unit: 'skills', past: 'Warning' },
        ),
        row('Agent description', agents?.descriptionLimit),
        row('Agent prompt', agents?.bodyLimit),
        row(
          'Command',
          commands?.maxLength && { max: commands.maxLength, past: 'It becomes a skill' },
        ),
        row('Rule', rules?.bodyLimit),
        row('Instructions', instructions?.limit),
      ],
    ),
  ]
}

const subjectOf = (event) => event.split('-')[1]

export function hooks(target) {
  const format = declared(target, 'hooks')
  if (!format) return ['No hooks are written for this target. The build reports each one.']
  const { events, cannotBlock, cannotModify, resumes, askCaveat, modifyCaveat } = format
  const rows = Object.entries(events)
    .filter(([, native]) => native)
    .toSorted(([a], [b]) => subjectOf(a).localeCompare(subjectOf(b), 'en') || (a < b ? 1 : -1))
    .map(([event, native]) => [
      code(event),
      code(native.replace('~', '').split(' ')[0]) +
        (native.startsWith('~') ? ' (approximate)' : ''),
      [
        canBlockOn(event) && !cannotBlock?.includes(event) && 'block',
        canModifyOn(event) && !cannotModify?.includes(event) && 'rewrite',
        resumes?.includes(event) && 'continue',
      ]
        .filter(Boolean)
        .join(', ') || 'no',
    ])
  return [
    !target.hooks && 'Hooks are written only with `--global`.',
    compactTable(['[Event](../hooks.md)', "Client's event", 'Can intervene'], rows),
    bullets([
      resumes &&
        '"Continue" means that a hook in a client\'s own format, such as `hooks.json`, can make the model go on.',
      !canAsk(format, TARGETS) && 'A hook cannot ask the user. One that tries to blocks the call.',
      askCaveat && `When a hook asks the user, the client goes ahead ${askCaveat}.`,
      modifyCaveat && `The client ${modifyCaveat}.`,
      ...[...groupedByReason(format.unseen)].map(
        ([reason, names]) => `The client ${reason}, so no hook sees ${codes(names)}.`,
      ),
      format.unseenInSubagents && `No hook sees a subagent's ${codes(format.unseenInSubagents)}.`,
    ]),
  ]
}

const groupedByReason = (unseen = {}) => groupBy(Object.keys(unseen), (name) => unseen[name])

export function servers({ mcp }) {
  if (!mcp) return []
  const { lacksSse, inheritsVariables, timeouts = {}, filter = {}, oauth } = mcp
  const keys = (...names) => codes(names.filter(Boolean))
  return [
    compactTable(
      ['[MCP](../mcp.md) feature', 'In this client'],
      [
        ['SSE transport', lacksSse && 'Not supported'],
        ['Environment variables', variablesIn(mcp)],
        ["A local server's environment", inheritsVariables && 'Inherited from the client'],
        ['Timeouts', keys(timeouts.startup, timeouts.tool)],
        ['Tool filters', keys(filter.allow, filter.deny)],
        ['OAuth settings', oauth && keys(...Object.values(oauth.fields))],
      ],
    ),
  ]
}

export function permissions(target) {
  const { permissions: format, hooks: hookFormat, title } = target
  const { protections, attempts, version } = runOf(target)
  const recorded = (heading, outcomes) =>
    outcomes && compactTable([heading, 'Enforced by'], Object.entries(outcomes))
  return [
    [
      format?.translator
        ? `The rules of a [policy](../permissions.md) that the client can express go to ${code(format.path)}.`
        : "No rule of a [policy](../permissions.md) is written in the client's own permission syntax.",
      format?.ignoreFile && `Denied reads go to ${code(format.ignoreFile)}.`,
      hookFormat &&
        'The [launcher](../hooks.md) checks other denials where a hook can block the call.',
      'The build warns about each restriction that is not enforced.',
      format?.whyNoAllow && `No \`allow\` rule is written: ${title} ${format.whyNoAllow}.`,
    ]
      .filter(Boolean)
      .join(' '),
    (protections || attempts) &&
      `In the tests, a mock model tried forbidden actions in version ${version}. With "prompt only" or "warning", the action went through and the build had warned. See [Enforcement](../enforcement.md) for the method.`,
    recorded('Guard or tool limit', protections),
    recorded('Policy rule', attempts),
  ]
}

export function overrides(target) {
  const { overrides: text } = commentOf(target)
  if (target.cloud) return text
  const rows = ['agents', 'skills', 'commands', 'rules', 'mcp'].map((key) => {
    const { keys = {}, ignored = [] } = target[key] ?? {}
    return [FORMATS[key], codes(Object.keys(keys).filter((name) => !ignored.includes(name)))]
  })
  return [
    `A source can set the client's own keys under ${code(`overrides.${target.id}`)}.`,
    compactTable(['Content', 'Keys'], rows),
  ]
}
