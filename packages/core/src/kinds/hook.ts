// Hooks: one command on one event in a YAML or JSON file, or Claude Code's `hooks.json`.
import { renderClaudeHooks } from '../platforms/claude/translate-hooks.ts'
import { NEUTRAL_DIALECT } from '../platforms/names.ts'
import { isMarkdown, originOf, peek } from '../read/definition.ts'
import { COMMON, readFields, type Table } from '../read/fields.ts'
import { attachListed, attachScripts, readsLikeHook } from '../read/scripts.ts'
import * as value from '../read/values.ts'
import { addHook, addHookFiles, filesFolder } from '../render/hooks/index.ts'
import { movePaths } from '../render/hooks/launcher.ts'
import { drop, take, widen } from '../render/job.ts'
import { waiveFields } from '../render/leftovers.ts'
import type { BaseDefinition } from '../types/definition.ts'
import type { Data, Document } from '../types/document.ts'
import type { HookEvent } from '../types/hooks.ts'
import type { Job } from '../types/job.ts'
import type { KindModule, NewFile, Reader, ScaffoldRequest, Source } from '../types/source.ts'
import { defined, filled } from '../utils/data.ts'
import { firstLine } from '../utils/diagnostics.ts'
import { canBlockOn } from '../utils/hook-events.ts'
import { didYouMean, isKebabCase, toId } from '../utils/names.ts'
import { escapeInQuotes } from '../utils/shell.ts'
import { TOP_LEVEL_DATA, yamlFile } from './shared.ts'

export type Hook = CommandHook | ClaudeHooks

/** Claude Code's own `hooks.json`. */
export interface ClaudeHooks extends BaseDefinition {
  kind: 'hook'
  /** By Claude Code's event name: its matcher groups, as written. */
  claudeHooks: Record<string, Data[]>
}

export interface CommandHook extends BaseDefinition {
  kind: 'hook'
  event: HookEvent
  command: string
  /** Lower runs first. */
  priority?: number
  filter?: string[]
  /** In seconds. */
  timeout?: number
  canBlock?: boolean
  canModify?: boolean
  configSchema?: Data
}

const MOMENTS = ['session', 'command', 'agent', 'write', 'bash'] as const
const EVENTS = MOMENTS.flatMap((moment) => [`pre-${moment}`, `post-${moment}`] as const)
const BLOCKING = EVENTS.filter(canBlockOn)
const event = value.oneOf(...EVENTS)

const { name, id, description, version, platforms, overrides } = COMMON

const HOOK = {
  ...{ name, id, description, version, platforms, overrides },
  event: { type: value.text },
  command: { type: value.text },
  alongside: { type: value.pathList, key: 'files' },
  priority: { type: value.number },
  filter: { type: value.list, neverEmpty: true },
  timeout: { type: { ...value.count, expected: 'a whole number of seconds above 0' } },
  canBlock: { type: value.flag },
  canModify: { type: value.flag },
  configSchema: { type: value.mapping },
  requires: { type: value.list },
} satisfies Table

/** On other events a filter is matched against a command, in which `\` is itself. */
const WRITE_HOOK = { ...HOOK, filter: { ...HOOK.filter, type: value.globList } } satisfies Table

/** Webhooks and git hooks have events and commands too. */
function looksLikeHook(document: Document): boolean {
  if (document.block?.data === undefined) return readsLikeHook(document.text)
  const has = (key: string) => peek(document, key) !== undefined
  const written = peek(document, 'event')
  if (event.read(written) || has('canBlock') || has('canModify')) return true
  if (!has('command')) return false
  return has('description') || (typeof written === 'string' && didYouMean(written, EVENTS) !== '')
}

const hookReader: Reader = {
  kinds: ['hook'],
  recognizes: (document, { declared, inPlace }) =>
    !inPlace && !isMarkdown(document) && (declared || looksLikeHook(document)),
  read(document, placement) {
    const isOnFiles = event.read(peek(document, 'event'))?.endsWith('-write')
    const { values, rest, places, header } = readFields(document, isOnFiles ? WRITE_HOOK : HOOK)
    const known = event.read(values.event)
    const { name, alongside = [], ...others } = values
    const id = [values.id, name].find((each) => each && isKebabCase(each)) ?? toId(placement.name)
    const addError = (key: string, message: string) =>
      header.findings.push({ range: header.locate([key])?.value ?? firstLine(document), message })
    const definition = defined<CommandHook>({
      ...others,
      kind: 'hook',
      id,
      title: name === id ? undefined : name,
      description: values.description ?? '',
      body: '',
      dialect: NEUTRAL_DIALECT,
      platforms: values.platforms && filled(values.platforms),
      // A missing event or command is an error below, so neither fallback is ever rendered.
      event: known ?? 'post-session',
      command: values.command ?? '',
      native: filled(rest),
      origin: originOf(document, { id: places.name, title: places.name, ...places }),
    })

    if (!id) addError('id', 'Add an "id" of lower-case letters a-z, digits and hyphens.')
    const isBlank = (key: string) =>
      typeof (header.data[key] ?? '') === 'string' && !(key in values)
    if (isBlank('event')) addError('event', `Add an "event": one of ${EVENTS.join(', ')}.`)
    if (isBlank('command')) addError('command', 'Add the "command" that this hook runs.')
    if (values.event !== undefined && !known) {
      addError('event', value.unknownWord('a hook event', values.event, EVENTS))
    } else if (known && values.canBlock && !BLOCKING.includes(known)) {
      const message = `A ${known} hook has nothing to block. Remove "canBlock", or use one of ${BLOCKING.join(', ')}.`
      addError('canBlock', message)
    }

    const source: Source = { document, placement, definition, header, schema: 'hook' }
    const withFiles: Source['withFiles'] = (exists) => {
      const found = attachScripts(
        definition.command,
        document.path,
        ['command'],
        exists,
        placement.root,
      )
      const withScripts = { ...definition, command: found.command }
      const attachments = [
        ...found.attachments,
        ...attachListed(alongside, document.path, exists, placement.root),
      ]
      return { ...source, definition: withScripts, attachments }
    }
    return { ...source, withFiles }
  },
}

function renderCommandHook(job: Job<CommandHook>) {
  const { id, files = [] } = job.definition
  const folder = filesFolder(job)
  const event = take(job, 'event')
  const paths = files.map(({ path }) => path)
  const isAdded = addHook(job, {
    id,
    event,
    command: movePaths(take(job, 'command'), paths, folder),
    description: take(job, 'description') || undefined,
    filter: take(job, 'filter'),
    priority: take(job, 'priority'),
    timeout: take(job, 'timeout'),
    canBlock: take(job, 'canBlock'),
    canModify: take(job, 'canModify'),
    addsContext: event === 'pre-session' || undefined,
  })
  if (isAdded) {
    addHookFiles(job, folder)
    return
  }
  const isGuard = canBlockOn(event) && job.definition.canBlock !== false
  const { title, hooks, hasUserHooks } = job.target
  const lack = !hooks && hasUserHooks ? 'takes hooks only from --global' : `has no ${event} hooks`
  const message = `${title} ${lack}, so this one is left out`
  if (isGuard) widen(job, ['event'], 'hook omitted', `${message} and is not enforced.`)
  else drop(job, ['event'], 'hook omitted', `${message}.`)
  waiveFields(job)
}

function renderHook(job: Job<Hook>): undefined {
  const { definition } = job
  if ('claudeHooks' in definition) renderClaudeHooks({ ...job, definition })
  else renderCommandHook({ ...job, definition })
}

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

function scaffoldHook({ id, base, description }: ScaffoldRequest): NewFile[] {
  const script = `${base}hooks/${id}.mjs`
  // Double quotes, unlike single ones, work in cmd.exe too.
  const word = /^[\w./-]+$/.test(script) ? script : `"${escapeInQuotes(script)}"`
  const definition = {
    description: description ?? 'Keeps agents from writing to .env files.',
    event: 'pre-write',
    command: `node ${word}`,
    canBlock: true,
  }
  return [
    { path: `${base}hooks/${id}.yaml`, text: yamlFile(definition) },
    { path: script, text: HOOK_SCRIPT },
  ]
}

export const hookKind: KindModule<Hook> = {
  places: { folders: { hooks: TOP_LEVEL_DATA } },
  reader: hookReader,
  render: renderHook,
  scaffold: scaffoldHook,
}
