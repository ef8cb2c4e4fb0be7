// Writes the names in a text as its readers know them.
import type { BaseDefinition, Definition, Origin } from '../../types/definition.ts'
import type { Data } from '../../types/document.ts'
import type { Job, RenderContext } from '../../types/job.ts'
import type { Mentioner, PlacedMention, Spell } from '../../types/names.ts'
import type { Target } from '../../types/platform.ts'
import { groupBy, unique } from '../../utils/data.ts'
import { memoizedByText } from '../../utils/matches.ts'
import { memoizedWeakly } from '../../utils/memo.ts'
import { replaceRanges } from '../../utils/references.ts'
import { flatCopy } from '../../utils/text.ts'
import { isMeantFor } from '../job.ts'
import { code } from '../markdown.ts'
import { renameInFields } from './fields.ts'
import { findMentions } from './find.ts'

const NAMES_NOTE = 'Names differ by client:'

/** Most targets get the same text of a source. */
export const scannerOf = memoizedWeakly<Origin, typeof findMentions>(() =>
  memoizedByText((text) => findMentions(flatCopy(text))),
)

export const mentionerOf = ({ origin: { path }, package: home }: BaseDefinition): Mentioner =>
  home === undefined ? { path } : { path, package: home }

export interface Respelt {
  text: string
  /** A clause for each name that some readers know by another. */
  others: string[]
}

/** A name stays if one reader knows it, and otherwise becomes the one that most know. */
export function respell(
  text: string,
  mentions: PlacedMention[],
  from: Mentioner,
  readers: Target[],
  spell: Spell,
): Respelt {
  const others: string[] = []
  const edits = mentions.flatMap((mention) => {
    // Most need no edit.
    const isRight = ({ id }: Target) => (spell(mention, from, id) ?? mention.name) === mention.name
    if (readers.every(isRight)) return []
    const { start, end } = mention
    const byName = groupBy(readers, ({ id }) => spell(mention, from, id))
    byName.delete(undefined)
    const ranked = [...byName].sort(([, a], [, b]) => b.length - a.length)
    const written = byName.has(mention.name) ? mention.name : ranked[0]![0]!
    const shown = (name = '') => code(mention.form === 'slash' ? `/${name}` : name)
    for (const [name, targets] of ranked) {
      const titles = targets.map(({ title }) => title).join(' and ')
      if (name !== written) others.push(`${shown(written)} is ${shown(name)} in ${titles}`)
    }
    return written === mention.name ? [] : { start, end, text: written }
  })
  return { text: replaceRanges(text, edits), others }
}

export function namesNote(others: string[]): string | undefined {
  return others.length > 0 ? `${NAMES_NOTE} ${unique(others).join('; ')}.` : undefined
}

export const isNamesNote = (line: string) => line.startsWith(NAMES_NOTE)

/** The clients that get one text. Rules and the like reach some through the files of others. */
export function readersOf(jobs: Job[]): Target[] {
  const { definition, destination } = jobs[0]!
  if (!['rule', 'soul', 'behavior'].includes(definition.kind)) return jobs.map((it) => it.target)
  return destination.targets.filter((target) => isMeantFor(definition, target))
}

/** `jobs` all get this text of their definition. */
export function respellFor(jobs: Job[], text: string): Respelt {
  const { definition, catalog } = jobs[0]!
  if (!catalog?.spell || text === '') return { text, others: [] }
  const mentions = scannerOf(definition.origin)(text)
  if (mentions.length === 0) return { text, others: [] }
  return respell(text, mentions, mentionerOf(definition), readersOf(jobs), catalog.spell)
}

/** The keys of a file's header that hold prose. */
export function respellHeader(jobs: Job[], fields: Data): Data {
  const result = { ...fields }
  for (const key of ['description', 'when_to_use']) {
    const text = fields[key]
    if (typeof text === 'string') result[key] = respellFor(jobs, text).text
  }
  return result
}

const namesAny = memoizedWeakly((definition: Definition) => {
  let isFound = false
  renameInFields(definition, () => void (isFound = true))
  return isFound
})

/** The definition with each name in its fields as this target knows it. */
export function withNames<E extends Definition>(definition: E, context: RenderContext): E {
  if (!namesAny(definition)) return definition
  const { catalog, target } = context
  const from = mentionerOf(definition)
  return renameInFields(definition, (mention, [key, owner]) => {
    // Overrides for another client are in that client's own words.
    if (key === 'overrides' && owner !== definition.dialect) return undefined
    return catalog?.spell?.(mention, from, target.id)
  })
}
