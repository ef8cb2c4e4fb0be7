// BEHAVIOR.md, in script mode and in agent mode.
import {
  dataOf,
  defined,
  filled,
  isData,
  unique,
  type Data,
  type DataPath,
} from '../../model/data.ts'
import type { Behavior } from '../../model/extension.ts'
import { childOf } from '../../model/paths.ts'
import { firstLine, type Attachment } from '../../model/source.ts'
import { define, isMarkdown } from '../definition.ts'
import { readHooks, readScripts, type Fault } from '../fields/behavior-hooks.ts'
import { readInputs } from '../fields/behavior-inputs.ts'
import { INVOCABLE } from '../fields/common.ts'
import { readFields, type Fields, type Table } from '../fields/table.ts'
import * as value from '../fields/values.ts'
import type { Reader } from '../reader.ts'

const ACTION_KEYS = ['action', 'script', 'filter', 'tool', 'cron', 'description']
const MANIFEST_KEYS = [
  ...['category', 'scope', 'composable_with'],
  { requires: ['bins', 'env'], outputs: ['type', 'path'] },
]

const BEHAVIOR = {
  ...INVOCABLE,
  metadata: { type: { ...value.mapping, keys: ['triggers'] } },
  mode: { type: value.oneOf('script', 'agent') },
  inputs: {
    type: value.shapes<Data>(['name', 'type', 'required', 'description', 'default', 'values']),
  },
  hooks: { type: value.shape<Data>([{ '*': ACTION_KEYS }]) },
  scripts: { type: value.shape<Data>() },
  manifest: { type: value.shape<Data>(MANIFEST_KEYS) },
  tone: { type: value.mapping },
  routing: { type: value.mapping },
  memory: { type: value.mapping },
} satisfies Table

type Read = Fields<typeof BEHAVIOR>

/** AIWG nests the phrases under `metadata`, to keep the top level to the skill standard's keys. */
function liftTriggers({ values, places }: Read): void {
  const { triggers, ...metadata } = values.metadata ?? {}
  const phrases = value.sentences.read(triggers)
  if (!phrases) return
  values.metadata = metadata
  values.triggers = [...(values.triggers ?? []), ...phrases]
  places.triggers ??= ['metadata', 'triggers']
}

/** Among the phrases, `session-start` names an event. */
function liftSessionStart({ values }: Read, hooks: NonNullable<Behavior['hooks']>): void {
  if (!values.triggers?.includes('session-start')) return
  values.triggers = values.triggers.filter((trigger) => trigger !== 'session-start')
  hooks.on_session_start ??= [{ action: 'activate' }]
}

function readManifest({ values, places }: Read) {
  const { category, scope, requires, outputs, composable_with } = values.manifest ?? {}
  const { bins, env } = dataOf(requires)
  const programs = value.someOf(bins)
  const ownPrograms = value.strings(values.constraints?.required_bins) ?? []
  places.category ??= ['manifest', 'category']
  places.constraints ??= ['manifest', 'requires', 'bins']
  places.requiredEnv = ['manifest', 'requires', 'env']
  places.outputs = ['manifest', 'outputs']
  places.composableWith = ['manifest', 'composable_with']
  return defined({
    category: values.category ?? (typeof category === 'string' ? category : undefined),
    metadata: typeof scope === 'string' ? { scope, ...values.metadata } : undefined,
    constraints: programs && {
      ...values.constraints,
      required_bins: unique([...ownPrograms, ...programs]),
    },
    requiredEnv: value.someOf(env),
    outputs: Array.isArray(outputs)
      ? outputs.filter(isData).map(({ type, path }) => ({ type: String(type), path: String(path) }))
      : undefined,
    composableWith: value.someOf(composable_with),
  })
}

export const behavior: Reader = {
  kinds: ['behavior'],
  recognizes: isMarkdown,
  read(document, placement) {
    const fields = readFields(document, BEHAVIOR)
    const { values, header } = fields
    const fault: Fault = (path, message, part = 'value') =>
      header.faults.push({ range: header.locate(path)?.[part] ?? firstLine(document), message })
    const warn = (path: DataPath, message: string) => {
      const range = header.locate(path)?.value ?? firstLine(document)
      header.faults.push({ range, message, severity: 'warning' })
    }
    const attachments: Attachment[] = []
    const attach = (as: string, field: Attachment['field']) => {
      if (attachments.some((each) => each.as === as)) return
      attachments.push({ paths: [childOf(placement.folder ?? '', as)], as, field })
    }

    liftTriggers(fields)
    const scripts = readScripts(values.scripts ?? {}, { fault, warn, attach })
    const hooks = readHooks(values.hooks ?? {}, scripts, { fault, warn, attach })
    liftSessionStart(fields, hooks)
    const ways = [values.triggers, values.triggerPhrases, hooks, values.scripts]
    // The schema has more to say about hooks that were written and could not be read.
    const hasUnread = Object.values(values.hooks ?? {}).flat().length > 0
    if (header.faults.length === 0 && !hasUnread && !ways.some((way) => way && filled(way))) {
      const message = 'Nothing can activate this behavior. Add "triggers", "hooks" or "scripts".'
      header.faults.push({ range: firstLine(document), message })
    }

    const own = {
      ...values,
      ...readManifest(fields),
      kind: 'behavior' as const,
      manifest: undefined,
      mode: (values.mode ?? 'script') as Behavior['mode'],
      inputs: filled(readInputs(values.inputs ?? [], fault)),
      hooks: filled(hooks),
      scripts: filled(scripts),
    }
    return { ...define(document, placement, fields, own), attachments }
  },
}
