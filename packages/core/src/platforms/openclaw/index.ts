// OpenClaw: skills with requirements that it checks, scheduled jobs, and hooks through a plugin.
import { take } from '../../render/job.ts'
import { bullets, section } from '../../render/markdown.ts'
import { dollarBraces, inOAuth, plainEntry, SERVER_KEYS } from '../../render/mcp/format.ts'
import { installLines } from '../../render/prompt/sections.ts'
import type { Invocable } from '../../types/definition.ts'
import type { Data } from '../../types/document.ts'
import type { IrInstallStep } from '../../types/ir.ts'
import type { Job } from '../../types/job.ts'
import type { McpFormat } from '../../types/mcp.ts'
import type { Platform } from '../../types/platform.ts'
import { filled, isData, unlessEmpty } from '../../utils/data.ts'
import { INVOCATION_KEYS, SHARED_SKILLS, SKILL_KEYS } from '../generic.ts'
import { openclawReader, withSkillFolder } from './dialect.ts'
import { hooks, tools } from './hooks.ts'
import { addOpenclawJob, scheduleInOpenclaw } from './jobs.ts'

const mcp: McpFormat = {
  at: { project: { write: '.openclaw/mcp.json' } },
  under: ['mcp', 'servers'],
  keys: {
    ...SERVER_KEYS,
    ...{ transport: 'text', cwd: 'text', enabled: 'flag', toolFilter: 'map', codex: 'map' },
    ...{ connectionTimeoutMs: 'number', requestTimeoutMs: 'number', auth: ['oauth'], oauth: 'map' },
    ...{ sslVerify: 'flag', clientCert: 'text', clientKey: 'text' },
    supportsParallelToolCalls: 'flag',
  },
  entry: (server) => ({
    transport: server.url && (server.transport === 'sse' ? 'sse' : 'streamable-http'),
    ...plainEntry(server),
  }),
  references: { format: dollarBraces, names: /^[A-Z_][A-Z\d_]*$/ },
  byHand: 'Copy it into "mcp.servers" in ~/.openclaw/openclaw.json.',
  toolName: { prefix: '', separator: '__' },
  hasCwd: true,
  off: ['enabled', false],
  timeouts: { startup: 'connectionTimeoutMs', tool: 'requestTimeoutMs' },
  filter: {
    allow: 'toolFilter.include',
    deny: 'toolFilter.exclude',
    hasPatterns: true,
    lacksEmptyList: true,
  },
  oauth: {
    fields: {
      ...inOAuth('identity', 'authProfileId', 'clientMetadataUrl'),
      ...{ scopes: 'oauth.scope', redirectUri: 'oauth.redirectUrl' },
    },
    on: ['auth', 'oauth'],
    off: ['auth', undefined],
    joinsScopes: true,
    expands: true,
  },
}

/** OpenClaw drops a step of any other kind, `apt` included. */
const INSTALL_KINDS: Partial<Record<IrInstallStep['kind'], string>> = {
  brew: 'brew',
  go: 'go',
  npm: 'node',
}

/** From the `defineBuiltinCommand` calls of OpenClaw 2026.9.6. */
const BUILT_IN_COMMANDS = [
  'acp activation agents allowlist approve bash btw commands compact config context',
  'dashboard debug diagnostics elevated exec fast goal help learn login loop mcp model',
  'models name new openclaw plugins queue reasoning reset restart send session skill status',
  'steer stop subagents tasks think tools trace tts update usage verbose whoami',
].flatMap((line) => line.split(' '))

/** The gates that OpenClaw checks itself before it offers a skill. */
function gates(job: Job<Invocable>): Data {
  const constraints = take(job, 'constraints') ?? {}
  const steps = take(job, 'install') ?? []
  const install = steps
    .filter(({ kind }) => INSTALL_KINDS[kind])
    .map((step) => ({ ...step, kind: INSTALL_KINDS[step.kind] }))
  const { openclaw: own, ...foreign } = job.definition.platformExtensions ?? {}
  if (Object.keys(foreign).length === 0) take(job, 'platformExtensions')
  const openclaw = unlessEmpty({
    emoji: take(job, 'emoji'),
    os: constraints.supported_os?.map((os) => (os === 'windows' ? 'win32' : os)),
    requires: unlessEmpty({
      bins: constraints.required_bins,
      anyBins: constraints.any_required_bins,
      env: take(job, 'requiredEnv'),
      config: constraints.required_config_keys,
    }),
    install: filled(install),
    ...own,
  })
  const { metadata } = job.overrides
  const isOverridden = isData(metadata) && isData(metadata.openclaw) && metadata.openclaw.install
  const others = isOverridden ? [] : steps.filter(({ kind }) => !INSTALL_KINDS[kind])
  if (others.length > 0) job.notes.push(section('Installing', bullets(installLines(others)))!)
  return openclaw ? { metadata: { openclaw } } : {}
}

/**
 * OpenClaw is a personal assistant that runs as a gateway. It has no agent files or commands, so
 * those become skills.
 *
 * @setup Restart the gateway after you update agentmill, because it keeps the launcher in memory.
 * @note Hooks run through a generated plugin. Its settings are under
 *   `plugins.entries.agentmill-hooks`.
 * @note Schedules use OpenClaw's own scheduler, and a project's soul is written to `SOUL.md`.
 * @limit OpenClaw reads `skills/` and `SOUL.md` in the project's root as they are, so it loads
 *   sources there unbuilt, including their directives. The build warns for each skill that loses
 *   something that way.
 * @sources In a source skill, each file directly in `knowledge/` becomes a `knowledge` entry, and
 *   each recurring message in `jobs.json` a trigger. One-off jobs and command jobs are not
 *   scheduled.
 */
export const openclaw: Platform<'openclaw'> = {
  id: 'openclaw',
  title: 'OpenClaw',
  verified: 'run',
  home: '.openclaw',
  tools,
  skills: {
    at: {
      project: { write: 'skills', alsoReads: [SHARED_SKILLS] },
      user: { write: '.openclaw/skills', alsoReads: ['.agents/skills'] },
    },
    loading: { needs: ['description'], precedence: ['skills', SHARED_SKILLS] },
    keys: {
      ...SKILL_KEYS,
      ...INVOCATION_KEYS,
      homepage: 'text',
      'command-dispatch': ['tool'],
      'command-tool': 'text',
      'command-arg-mode': ['raw'],
    },
    bodyLimit: { max: 256_000, unit: 'bytes', past: 'rejects' },
    syntax: { skillFolder: '{baseDir}' },
    // OpenClaw 2026.9.6 loads no more than this.
    listing: 200,
    reservedNames: [
      {
        names: BUILT_IN_COMMANDS,
        effect: 'gives this one\'s command a number, such as "_2"',
        severity: 'info',
      },
    ],
    fields: gates,
    findsKnowledge: true,
  },
  soul: { path: 'SOUL.md', isLoaded: true },
  instructions: { at: { project: { write: 'AGENTS.md' } }, limit: { max: 20_000, past: 'cuts' } },
  instructionFiles: { files: [{ name: 'AGENTS.md' }] },
  mcp,
  hooks,
  permissions: false,
  headless: false,
  scheduler: { addJob: addOpenclawJob, addTriggers: scheduleInOpenclaw },
  dialect: { readers: [openclawReader], complete: withSkillFolder },
}
