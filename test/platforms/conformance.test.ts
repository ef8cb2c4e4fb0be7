// What every platform in the registry must do: declare all that it uses, write or report every
// source, and enforce a blocking hook.
import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { PLATFORMS, TARGETS } from '../../packages/core/src/platforms/index.ts'
import { BEFORE_TOOL_CALLS } from '../../packages/core/src/render/hooks/format.ts'
import { KNOWN_TOOLS } from '../../packages/core/src/utils/tools.ts'
import { makeProject, REPOSITORY } from '../support/project.ts'
import { buildReport } from '../support/sources.ts'
import { CLIENTS } from './clients.ts'
import { buildFixture, FIXTURES } from './fixture.ts'

const PLATFORM_IDS = TARGETS.map(({ id }) => id)

/** For each source of the fixture project, text that no other source has. */
const MARKERS = {
  'SOUL.md': 'I never say who borrowed a book.',
  'agents/reviewer.md': 'Report wrong due dates first.',
  'behaviors/overdue-watch/BEHAVIOR.md': 'Draft a reminder for each overdue loan.',
  'commands/find-book.md': 'and name its shelf.',
  'frameworks/events/commands/plan-reading.md': 'Propose three free evenings.',
  'frameworks/events/manifest.json': 'How the library plans its readings.',
  'hooks/keep-loans.yaml': 'The loans table must stay.',
  'mcp/catalogue.yaml': 'catalogue-server',
  'mcp/isbn.yaml': 'https://isbn.example.com/mcp',
  'plugins/archive/.claude-plugin/plugin.json': 'Help with the local history archive.',
  'plugins/archive/agents/archivist.md': 'Record where each document came from.',
  'prompts/summary.md': 'without giving away the ending.',
  'rules/privacy.md': 'names out of logs.',
  'rules/queries.md': 'Name every column in a query.',
  'skills/shelf-labels/SKILL.md': 'with the call number',
  'tasks/withdraw-book.md': 'Mark the copy as withdrawn.',
  'teams/release-crew.yaml': 'Approve the release',
  'templates/reminder.md': 'Please bring back',
  'tools/sqlite.yaml': 'apt-get install sqlite3',
}
/** The topics that say that a whole source is left out. Any other is about one of its fields. */
const omissionsOf = (kind) => [
  `${kind} omitted`,
  ...(kind === 'mcp-server' ? ['server omitted'] : []),
  'package manifest omitted',
  'kinds that a cloud agent cannot use',
]
/** Sources that already lie where the client reads them, so that an install has nothing to write. */
const READ_IN_PLACE = { openclaw: ['SOUL.md'] }

const REASON = 'Not on this project.'
const GUARDED_PROJECT = {
  'hooks/guard.json': { description: 'A guard.', event: 'pre-bash', command: 'node guard.mjs' },
  'hooks/lock.json': { description: 'A guard.', event: 'pre-write', command: 'node guard.mjs' },
  // It reads `command` and `files` alone, so it blocks only if the client's payload was understood.
  'guard.mjs': `import fs from 'node:fs'
const { command, files = [] } = JSON.parse(fs.readFileSync(0, 'utf8'))
fs.writeFileSync('received.txt', command ?? files.join())
if (command === 'echo forbidden' || files.some((file) => file.endsWith('/forbidden'))) {
  console.error('${REASON}')
  process.exitCode = 2
}
`,
}

const FORMATS = ['skills', 'agents', 'commands', 'rules', 'instructions', 'mcp', 'hooks']
const CODING_PLATFORMS = PLATFORMS.filter(({ cloud }) => !cloud)
/** The tools that raise each event. */
const EVENT_TOOLS = { bash: ['Bash', 'PowerShell'], write: ['Write', 'Edit'], agent: ['Agent'] }

describe.each(CODING_PLATFORMS)('the module of $id', (platform) => {
  test('gives every format a location in a project', () => {
    const isPlaced = (name, { project, user }) =>
      // Rule files in a project may stand for an instruction file that only the user has.
      project?.write ?? (name === 'instructions' && user?.write && platform.rules?.at.project)
    // A client may take hooks from the user alone.
    const formats = FORMATS.filter((name) => name !== 'hooks' || !platform.hooks.at?.user)
    const unplaced = formats.filter((name) => platform[name] && !isPlaced(name, platform[name].at))
    expect(unplaced, 'formats without `at.project`').toEqual([])
  })

  test('has a user-level place for skills, and only plain paths as locations', () => {
    expect(platform.skills.at.user?.write).toBeDefined()
    const paths = [...FORMATS, 'permissions']
      .flatMap((name) => Object.values(platform[name]?.at ?? {}))
      .flatMap(({ write, alsoReads = [] }) => [write, ...alsoReads])
    expect(paths.filter((each) => !/^(?:[\w./-]|\{project\})+$/.test(each))).toEqual([])
  })

  test('has its tools under names that the model knows', () => {
    const { names, calls } = platform.tools ?? {}
    expect(KNOWN_TOOLS).toEqual(expect.arrayContaining(Object.keys({ ...names, ...calls })))
  })
})

describe.each(CODING_PLATFORMS.filter(({ hooks }) => hooks))('the hooks of $id', (platform) => {
  const { events, protocol, at, cannotModify = [], takesNoContext } = platform.hooks

  test('match only tools that its tool table has', () => {
    const called = { ...platform.tools?.names, ...platform.tools?.calls }
    for (const [event, native] of Object.entries(events)) {
      const matcher = native.split(' ')[1]
      const tools = EVENT_TOOLS[event.split('-')[1]]
      if (matcher === undefined || !tools) continue
      // The launcher passes on a name that is ours already.
      const known = [...tools, 'NotebookEdit'].flatMap((tool) => [tool, ...(called[tool] ?? [])])
      const unknown = matcher.split('|').filter((name) => !known.includes(name))
      expect(unknown, `${event} needs ${tools.join(' or ')} in \`tools\``).toEqual([])
    }
  })

  test('have a reply for all that the build lets a hook do', () => {
    if (!protocol.replies) {
      const adapter = `packages/core/src/platforms/${platform.id}/adapter.ts`
      expect(fs.existsSync(path.join(REPOSITORY, adapter)), adapter).toBe(true)
      return
    }
    const { rewrite, context } = protocol.replies
    const canModify = BEFORE_TOOL_CALLS.some((each) => events[each] && !cannotModify.includes(each))
    expect(Boolean(rewrite), 'give `replies.rewrite`, or list the events in `cannotModify`').toBe(
      canModify,
    )
    expect(Boolean(context), 'give `replies.context`, or set `takesNoContext`').toBe(
      !takesNoContext,
    )
  })

  test("can be told apart from another client's whose settings it reads", () => {
    const isGuest = Boolean(at.project?.alsoReads?.length)
    expect(Boolean(protocol.asGuest), '`asGuest` must agree with `alsoReads`').toBe(isGuest)
  })
})

describe.each(PLATFORM_IDS)('%s', (id) => {
  test.for(['bundle', 'install'])('has an expected tree for %s mode', (mode) => {
    const tree = path.join(FIXTURES, 'expected', `${id}.${mode}.txt`)
    expect(fs.existsSync(tree), 'record it as docs/development/contributing.md says').toBe(true)
  })

  test.for(['bundle', 'install'])('writes or reports every source in %s mode', (mode) => {
    const { sources, files, diagnostics } = buildFixture(id, mode)
    expect(sources.map(({ path }) => path).sort()).toEqual(Object.keys(MARKERS).sort())
    const isWritten = ({ path }) =>
      [...files.values()].some(({ bytes }) => bytes.includes(MARKERS[path]))
    const isReported = ({ path, kind }) =>
      diagnostics.some(
        (each) =>
          each.path === path && each.target === id && omissionsOf(kind).includes(each.topic),
      )
    const isInPlace = ({ path }) => mode === 'install' && READ_IN_PLACE[id]?.includes(path)
    const lost = sources.filter((each) => !isWritten(each) && !isReported(each) && !isInPlace(each))
    expect(lost, 'sources that are neither written nor reported as left out').toEqual([])
  })

  test.skipIf(process.platform === 'win32')('enforces a blocking hook, or reports it', () => {
    const root = makeProject(GUARDED_PROJECT)
    const { artifacts, diagnostics } = buildReport(root, '--install', '--target', id)
    const client = CLIENTS[id]
    if (client) {
      for (const [call, field, start] of [
        [client.shell, 'shellCommand', 'echo '],
        [client.write, 'files', `${root}/`],
      ]) {
        const result = call(root, `${start}forbidden`)
        const received = fs.readFileSync(path.join(root, 'received.txt'), 'utf8')
        expect(received, `check \`protocol.payload.${field}\``).toBe(`${start}forbidden`)
        expect(result, 'check `protocol.replies.block`').toEqual({ blocked: true, reason: REASON })
        expect(call(root, `${start}harmless`)).toEqual({ blocked: false })
      }
      return
    }
    const advice =
      `"${id}" writes hooks, but nothing shows that they block. Add it to CLIENTS in ` +
      'test/platforms/clients.ts, with the settings file, the payload and the answer that blocks, ' +
      "as the client's own documentation gives them"
    const written = artifacts.filter(({ sources }) => sources.includes('hooks/guard.json'))
    expect(written, advice).toEqual([])
    const loss = {
      path: 'hooks/guard.json',
      target: id,
      severity: 'warning',
      code: 'widened-access',
    }
    expect(diagnostics).toContainEqual(expect.objectContaining(loss))
  })
})

test('every client under test is a platform', () => {
  expect(PLATFORM_IDS).toEqual(expect.arrayContaining(Object.keys(CLIENTS)))
})
