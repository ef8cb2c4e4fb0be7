// Writes a file as its source was typed, but for the keys and the text that its readers need changed.
import { isDeepStrictEqual } from 'node:util'
import { editHeader, typedHeader, type KeyChange } from '../parse/header-edits.ts'
import { toolNames } from '../read/values.ts'
import type { Data, Document } from '../types/document.ts'
import type { Format } from '../types/format.ts'
import type { Job } from '../types/job.ts'
import { dataOf, defined, filled, isData } from '../utils/data.ts'
import { valueOfKey } from '../utils/names.ts'
import { withLf } from '../utils/text.ts'
import { isInOwnPlugin } from './job.ts'
import { shapeOf } from './keys.ts'
import { oneLine } from './markdown.ts'
import { toYaml, withFrontmatter } from './serialize.ts'

/** One file, in the same kind as its source. */
export interface Written {
  /** All that get this file. */
  jobs: Job[]
  formats: Format[]
  fields: Data
  prompt: string
}

/** Keys that no client acts on. A strict one gets them under `metadata`. */
const LABELS = 'title version author homepage category emoji keywords tags capabilities'.split(' ')

const labelOf = (key: string) => (key === 'tags' ? 'keywords' : key)

/** The file is in the format that its source was written for. All clients share that of skills. */
function isAtHome({ jobs: [job], formats }: Written): boolean {
  const { definition, registry } = job!
  if (definition.kind === 'skill') return true
  return registry.some(
    ({ family, agents, commands, rules }) =>
      family === definition.dialect && [agents, commands, rules].some((it) => it === formats[0]),
  )
}

/** Whether a key that we would not write can stay, because it does nothing in any reader. */
function isHarmless(written: Written, key: string, value: unknown): boolean {
  const { definition, registry } = written.jobs[0]!
  if (written.formats.some((format) => shapeOf(format, key))) {
    return key === 'disable-model-invocation' && value === false
  }
  if (written.formats.some(({ strict }) => strict) || !isAtHome(written)) return false
  if (Object.hasOwn(definition.native ?? {}, key)) return true
  if (key === 'name' && isInOwnPlugin(written.jobs[0]!)) return true
  // Clients warn of an agent's unknown keys, so those that we translated go.
  if (definition.kind === 'agent') return false
  if (LABELS.includes(key) || key === 'description') return true
  if (key === 'name' && definition.origin.inPlugin) return true
  return definition.kind === 'skill' && registry.some(({ skills }) => shapeOf(skills, key))
}

const namesIn = (value: unknown) => toolNames.read(value, () => undefined)

function meansTheSame(written: Written, key: string, typed: unknown, value: unknown): boolean {
  if (typeof typed === 'string' ? typed === value : isDeepStrictEqual(typed, value)) return true
  const { formats, jobs } = written
  if (jobs.some(({ overrides }) => Object.hasOwn(overrides, key))) return false
  if (key === 'description' && typeof typed === 'string') {
    const fits = formats.every((it) => typed.length <= (it.descriptionLimit?.max ?? Infinity))
    return fits && [typed.trim(), oneLine(typed)].includes(String(value))
  }
  if (key === 'metadata' && isData(typed)) {
    const labels = Object.entries(dataOf(value))
    const isKept = ([name, label]: [string, unknown]) =>
      isDeepStrictEqual(typed[name], label) || String(typed[name]) === label
    const mayHoldMore = !formats.some(({ strict }) => strict) && isAtHome(written)
    return labels.every(isKept) && (mayHoldMore || labels.length === Object.keys(typed).length)
  }
  const shapes = formats.flatMap((format) => shapeOf(format, key) ?? [])
  const isList = shapes.length > 0 && shapes.every((shape) => shape === 'names')
  // One client may split a text where another does not, and an empty text is no empty list.
  if (!isList || !isAtHome(written) || !key.toLowerCase().endsWith('tools')) return false
  return Boolean(namesIn(value)?.length) && isDeepStrictEqual(namesIn(typed), namesIn(value))
}

/** As the build read it, so that `version: 1.10` stays 1.10. */
function valueOfExtra({ jobs: [job] }: Written, key: string): unknown {
  const { native, origin } = job!.definition
  const typed = dataOf(origin.document?.().block?.data)[key]
  return native?.[key] ?? (typeof typed === 'string' ? typed : undefined)
}

function changesTo(written: Written, data: Data, unsafe: string[]): KeyChange[] {
  const isOverridden = (key: string) => written.jobs.some((job) => key in job.overrides)
  const fields = defined(written.fields)
  const extra = Object.keys(data).filter(
    (key) =>
      !Object.hasOwn(fields, key) && !isOverridden(key) && isHarmless(written, key, data[key]),
  )
  if (isData(fields.metadata) && !isOverridden('metadata')) {
    const own = dataOf(data.metadata)
    const stays = (name: string) => !(name in own) && extra.some((key) => labelOf(key) === name)
    const labels = Object.entries(fields.metadata).filter(([name]) => !stays(name))
    fields.metadata = filled(Object.fromEntries(labels))
  }
  const changes: KeyChange[] = []
  for (const key of new Set(Object.keys(data).concat(Object.keys(fields)))) {
    const isExtra = extra.includes(key)
    const value = isExtra ? valueOfExtra(written, key) : fields[key]
    const isSame = Object.hasOwn(data, key)
      ? !unsafe.includes(key) && (isExtra || meansTheSame(written, key, data[key], value))
      : value === undefined
    if (isSame) continue
    const to = value === undefined ? undefined : { value, lines: toYaml({ [key]: value }) }
    changes.push({ key, to })
  }
  return changes
}

/** A command's own client takes its first line where it has no description. */
function withoutStandIn(written: Written, { block }: Document): Written {
  const { definition, overrides } = written.jobs[0]!
  const isNeeded =
    'description' in overrides || valueOfKey(block?.data, 'description') !== undefined
  if (definition.kind !== 'command' || isNeeded || !isAtHome(written)) return written
  return { ...written, fields: { ...written.fields, description: undefined } }
}

/** Markdown under frontmatter. It tells the jobs which of the source's keys it has. */
export function markdownAsTyped(given: Written): string {
  const document = given.jobs[0]!.definition.origin.document?.()
  const written = document ? withoutStandIn(given, document) : given
  const { jobs, fields, prompt } = written
  const header = document && typedHeader(document)
  const changes = header && changesTo(written, header.data, header.unsafe)
  const text = changes && editHeader(header, changes)
  if (!document || !text) return withFrontmatter(fields, prompt)
  const kept = Object.keys(header.data).filter((key) => !changes.some((it) => it.key === key))
  for (const job of jobs) job.typedKeys = kept
  return text + (prompt === `${document.body}\n` ? document.body : prompt)
}

/** The source itself, if it is TOML that says just this. */
export function tomlAsTyped(written: Written): string | undefined {
  const { jobs, prompt } = written
  const document = jobs[0]!.definition.origin.document?.()
  if (document?.block?.syntax !== 'toml' || !isAtHome(written)) return undefined
  const entries = Object.entries(dataOf(document.block.data))
  const rest = entries.filter(([, it]) => typeof it !== 'string' || it.trim() !== prompt.trim())
  const own = defined({ ...withoutStandIn(written, document).fields })
  const isSame = rest.length < entries.length && isDeepStrictEqual(Object.fromEntries(rest), own)
  return isSame ? withLf(document.text) : undefined
}
