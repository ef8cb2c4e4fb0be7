// Microsoft 365 Copilot: an agent becomes an app package that holds one declarative agent.
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import { createRequire } from 'node:module'
import { cloudPlatform, deployGuide, type CloudAgent } from '../../render/cloud.ts'
import { checkOverrides, withOverrides } from '../../render/format.ts'
import { addFile, take } from '../../render/job.ts'
import { bullets, code, fenced } from '../../render/markdown.ts'
import type { Data } from '../../types/document.ts'
import type { Format } from '../../types/format.ts'
import type { Job } from '../../types/job.ts'
import type { Platform } from '../../types/platform.ts'
import { dataOf, unique } from '../../utils/data.ts'
import { memoized } from '../../utils/memo.ts'
import { shellLine } from '../../utils/shell.ts'
import { jsonFile } from '../../utils/text.ts'
import { agentManifest, PROMPT_LIMIT } from './agent.ts'
import { m365Reader } from './dialect.ts'
import {
  APP_MANIFEST,
  clipAndReport,
  clipUtf16,
  dropItem,
  filesNamedIn,
  isPackagePath,
  literalLine,
  variable,
  VARIABLE,
} from './text.ts'

const AGENT_FILE = 'declarativeAgent.json'
/** The background of assets/m365/color.png. */
const ACCENT = '#3B5BA9'

const defaultIcon = memoized((role: string) =>
  fs.readFileSync(createRequire(import.meta.url).resolve(`#assets/m365/${role}.png`)),
)

const URL_NAMESPACE = Buffer.from('6ba7b8119dad11d180b400c04fd430c8', 'hex')

/** A version 5 UUID, so that a new build updates the app instead of adding another. */
function appId(name: string): string {
  const hash = createHash('sha1').update(URL_NAMESPACE).update(`agentmill:${name}`).digest()
  hash[6] = (hash[6]! & 0x0f) | 0x50
  hash[8] = (hash[8]! & 0x3f) | 0x80
  return hash.toString('hex', 0, 16).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')
}

function versionOf(job: Job): string {
  const version = take(job, 'version') ?? '1.0.0'
  if (/^\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/.test(version)) return version
  dropItem(job, ['version'], `The version "${version}"`, 'an app needs three numbers, as in 1.0.0')
  return '1.0.0'
}

function appManifest(job: Job, name: string, title: string, description: string): Data {
  const author = literalLine(job, 'author', take(job, 'author') ?? '')
  const hasSite = /^https:\/\//.test(job.definition.homepage ?? '')
  const generated = {
    $schema: 'https://developer.microsoft.com/json-schemas/teams/v1.24/MicrosoftTeams.schema.json',
    manifestVersion: '1.24',
    version: versionOf(job),
    id: appId(name),
    developer: {
      name: clipAndReport(job, 'author', author, 32) || variable('PUBLISHER'),
      websiteUrl: hasSite ? take(job, 'homepage') : `https://${variable('WEBSITE_ADDRESS')}`,
      privacyUrl: `https://${variable('PRIVACY_ADDRESS')}`,
      termsOfUseUrl: `https://${variable('TERMS_ADDRESS')}`,
    },
    name: { short: clipUtf16(title, 30), full: title },
    description: { short: clipUtf16(description, 80), full: clipUtf16(description, 4000) },
    icons: { color: 'color.png', outline: 'outline.png' },
    accentColor: ACCENT,
    copilotAgents: { declarativeAgents: [{ id: 'declarativeAgent', file: AGENT_FILE }] },
  }
  return withOverrides(generated, dataOf(job.overrides.manifest))
}

const HINTS: [RegExp, string][] = [
  [
    /_AUTH_ID$/,
    ': the id of its OAuth client or API key registration in the Teams Developer Portal',
  ],
  [/_(?:ADDRESS|HOST)$/, ': without `https://`'],
]

function deploySteps(name: string, documents: unknown[]) {
  const matches = [...JSON.stringify(documents).matchAll(VARIABLE)]
  const names = unique(matches.map((match) => match[1]!)).sort()
  const line = (each: string) => code(each) + (HINTS.find(([end]) => end.test(each))?.[1] ?? '')
  const archive = `../${name}.zip`
  const commands = [
    shellLine(['zip', '-r', '-FS', archive, '.', '-x', 'DEPLOY.md']),
    shellLine(['atk', 'auth', 'login', 'm365']),
    shellLine(['atk', 'install', '--file-path', archive]),
  ]
  return [
    names.length > 0 && 'In a copy of this folder, replace each `${{NAME}}` in the JSON files:',
    bullets(names.map(line)),
    'Pack the folder and install it with `atk`, from `@microsoft/m365agentstoolkit-cli`:',
    fenced(commands.join('\n'), 'sh'),
  ]
}

/** The agent's own keys, then `manifest` for the app's and `documents` for further JSON files. */
const FORMAT: Format = {
  strict: true,
  keys: {
    ...{ $schema: 'text', version: 'text', id: 'text', name: 'text', description: 'text' },
    ...{ instructions: 'text', capabilities: 'list', conversation_starters: 'list' },
    ...{ actions: 'list', worker_agents: 'list', user_overrides: 'list', disclaimer: 'map' },
    ...{ behavior_overrides: 'map', editorial_answers: 'map', sensitivity_label: 'map' },
    ...{ manifest: 'map', documents: 'map' },
  },
}

function emitAgent(job: Job<CloudAgent>, name: string) {
  checkOverrides(job, FORMAT)
  const shown = literalLine(job, 'title', take(job, 'title') ?? '') || name
  const title = clipAndReport(job, 'title', shown, 100)
  const description = literalLine(job, 'description', take(job, 'description')) || title
  const manifest = appManifest(job, name, title, description)
  const further = dataOf(job.overrides.documents)
  const { actions, worker_agents } = job.overrides
  const named = filesNamedIn([manifest, further, actions, worker_agents])
  const files = take(job, 'files') ?? []
  const knowledge = files.filter(({ path }) => !named.includes(path))
  const { agent, plugins, embedded } = agentManifest(job, title, description, knowledge)

  const documents = new Map<string, unknown>([
    [APP_MANIFEST, manifest],
    [AGENT_FILE, agent],
    ...plugins.map(({ file, document }) => [file, document] as const),
  ])
  for (const [path, document] of Object.entries(further)) {
    if (isPackagePath(path) && path !== APP_MANIFEST && path !== AGENT_FILE)
      documents.set(path, document)
    else {
      const field = ['overrides', 'm365', 'documents', path]
      dropItem(job, field, `"${path}"`, 'it must be a new path inside the package')
    }
  }

  // Of two files with one path, the later is written.
  const contents = new Map<string, string | Uint8Array>()
  for (const role of ['color', 'outline']) {
    const path = dataOf(manifest.icons)[role]
    if (isPackagePath(path)) contents.set(path, defaultIcon(role))
  }
  const referenced = files.filter(({ path }) => named.includes(path))
  for (const { path, content } of [...referenced, ...embedded]) contents.set(path, content)
  for (const [path, data] of documents) contents.set(path, jsonFile(data))
  const steps = deploySteps(name, [...documents.values()])
  contents.set('DEPLOY.md', deployGuide(name, job.target.title, steps))
  for (const [path, content] of contents) addFile(job, `${name}/${path}`, content)
}

/**
 * An app package for each agent, with one declarative agent for Microsoft 365 Copilot.
 *
 * @evidence The schemas are those of `@microsoft/app-manifest`. An MCP plugin is checked against
 *   their MCP branch alone, because the whole schema rejects the bare `url` that it prescribes.
 *   Nothing was deployed.
 * @setup Follow the package's `DEPLOY.md`, which lists the `${{PARAMETERS}}` to fill in. The app's
 *   id comes from the agent's name, so a new build updates the same app.
 * @note Trigger phrases and manual triggers become up to 12 conversation starters.
 * @note `WebSearch`, `CodeInterpreter` and `GraphicArt` become capabilities where the source names
 *   and allows them.
 * @note Each `openapi`, `function` or HTTPS `mcp` tool becomes a plugin, up to 10. A function is a
 *   POST of its arguments. Credentials are references to Microsoft's vault.
 * @note URL knowledge becomes SharePoint items, or up to four sites to search. Local knowledge and
 *   a skill's files become up to 10 embedded files, with text files joined where there are more.
 * @limit The prompt limit is part of Microsoft's schema, so shorten a longer prompt.
 *   `"overflow": "knowledge"` works, with a warning: Microsoft says that Copilot may block, cut or
 *   alter instructions in a knowledge source.
 * @limit Other triggers are reported and left out.
 * @limit A literal `[[key]]` or `${{NAME}}` gets one full-width character, because neither has an
 *   escape.
 * @sources Put an app package's folder in `agents/`. Its files are read as one agent, and settings
 *   that only Microsoft 365 has are kept in `overrides.m365`. An older package is written back in
 *   the current schema versions.
 * @overrides `overrides.m365` takes the declarative agent's keys, `manifest` for the app manifest's
 *   keys, and `documents` for further JSON files by path.
 */
export const m365: Platform<'m365'> = cloudPlatform({
  id: 'm365',
  dialect: {
    readers: [m365Reader],
    privateFiles: ({ overrides }) => filesNamedIn([overrides?.m365?.manifest]),
  },
  title: 'Microsoft 365 Copilot',
  verified: 'schema',
  promptLimit: PROMPT_LIMIT,
  emitAgent,
})
