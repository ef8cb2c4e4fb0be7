// One hook a file, in YAML or JSON.
import { defined, filled } from '../../model/data.ts'
import type { Document } from '../../model/document.ts'
import type { Hook, HookEvent } from '../../model/extension.ts'
import { didYouMean, isKebabCase, toKebabCase } from '../../model/names.ts'
import { firstLine, type Source } from '../../model/source.ts'
import { isMarkdown, peek } from '../definition.ts'
import { COMMON } from '../fields/common.ts'
import { globList, pathList } from '../fields/paths.ts'
import { readFields, type Table } from '../fields/table.ts'
import * as value from '../fields/values.ts'
import { attachListed, attachScripts, readsLikeHook } from '../hook-files.ts'
import { originOf } from '../origin.ts'
import type { Reader } from '../reader.ts'

const MOMENTS = ['session', 'command', 'agent', 'write', 'bash']
const EVENTS = MOMENTS.flatMap((moment) => [`pre-${moment}`, `post-${moment}`])
const BLOCKING = EVENTS.filter((event) => /^pre-(?!session)/.test(event))
const event = value.oneOf(...EVENTS)

const { name, id, description, version, platforms, overrides } = COMMON

const HOOK = {
  ...{ name, id, description, version, platforms, overrides },
  event: { type: value.text },
  command: { type: value.text },
  alongside: { type: pathList, key: 'files' },
  priority: { type: value.number },
  filter: { type: value.list, neverEmpty: true },
  timeout: { type: { ...value.count, expected: 'a whole number of seconds above 0' } },
  canBlock: { type: value.flag },
  canModify: { type: value.flag },
  configSchema: { type: value.mapping },
  requires: { type: value.list },
} satisfies Table

/** On other events a filter is matched against a command, in which `\` is itself. */
const WRITE_HOOK = { ...HOOK, filter: { ...HOOK.filter, type: globList } } satisfies Table

/** Webhooks and git hooks have events and commands too. */
function looksLikeHook(document: Document): boolean {
  if (document.block?.data === undefined) return readsLikeHook(document.text)
  const has = (key: string) => peek(document, key) !== undefined
  const written = peek(document, 'event')
  if (event.read(written) || has('canBlock') || has('canModify')) return true
  if (!has('command')) return false
  return typeof written === 'string'
    ? has('description') || didYouMean(written, EVENTS) !== ''
    : has('description')
}

function eventProblem(written: string | undefined, hook: Hook): [string, string] | undefined {
  if (written !== undefined && !hook.event) {
    const advice = didYouMean(written, EVENTS) || ` Use one of ${EVENTS.join(', ')}.`
    return ['event', `"${written}" is not a hook event.${advice}`]
  }
  if (!hook.canBlock || !hook.event || BLOCKING.includes(hook.event)) return undefined
  const message = `A ${hook.event} hook has nothing to block. Remove "canBlock", or use one of ${BLOCKING.join(', ')}.`
  return ['canBlock', message]
}

export const hook: Reader = {
  kinds: ['hook'],
  recognizes: (document, { declared }) =>
    !isMarkdown(document) && (declared || looksLikeHook(document)),
  read(document, placement) {
    const isOnFiles = event.read(peek(document, 'event'))?.endsWith('-write')
    const { values, rest, places, header } = readFields(document, isOnFiles ? WRITE_HOOK : HOOK)
    const { name, alongside = [], ...others } = values
    const id =
      [values.id, name].find((each) => each && isKebabCase(each)) ?? toKebabCase(placement.name)
    const fault = (key: string, message: string) =>
      header.faults.push({ range: header.locate([key])?.value ?? firstLine(document), message })
    const extension = defined<Hook>({
      ...others,
      kind: 'hook',
      id,
      title: name === id ? undefined : name,
      description: values.description ?? '',
      body: '',
      platform: 'generic',
      platforms: values.platforms && filled(values.platforms),
      event: event.read(values.event) as HookEvent | undefined,
      native: filled(rest),
      origin: originOf(document, { id: places.name, title: places.name, ...places }),
    })

    if (!id) fault('id', 'Add an "id" of lower-case letters a-z, digits and hyphens.')
    const isBlank = (key: string) =>
      typeof (header.data[key] ?? '') === 'string' && !(key in values)
    if (isBlank('event')) fault('event', `Add an "event": one of ${EVENTS.join(', ')}.`)
    if (isBlank('command')) fault('command', 'Add the "command" that this hook runs.')
    const problem = eventProblem(values.event, extension)
    if (problem) fault(...problem)

    const source: Source = { document, placement, extension, header, schema: 'hook' }
    const withFiles: Source['withFiles'] = (exists) => {
      const found = attachScripts(values.command ?? '', document.path, ['command'], exists)
      const settled = { ...extension, command: found.command }
      const attachments = [...found.attachments, ...attachListed(alongside, document.path, exists)]
      return { ...source, extension: settled, attachments }
    }
    return { ...source, withFiles }
  },
}
