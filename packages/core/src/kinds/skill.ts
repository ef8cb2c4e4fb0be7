// Skills, which every client loads. Most other kinds fall back to one.
import { markdownReader } from '../read/definition.ts'
import { INVOCABLE, type Fields, type Table } from '../read/fields.ts'
import * as value from '../read/values.ts'
import type { Invocable } from '../types/definition.ts'
import type { KindModule } from '../types/source.ts'
import { isData, unlessEmpty } from '../utils/data.ts'
import { newMarkdown, titleOf, TOP_LEVEL_MARKDOWN } from './shared.ts'

export interface Skill extends Invocable {
  kind: 'skill'
  compatibility?: string
  /** Claude Code's `when_to_use`. */
  whenToUse?: string
  /** Globs of the files that it is offered for. */
  paths?: string[]
  autoTrigger?: boolean
  autoTriggerConditions?: string[]
  references?: { filename: string; description: string; path: string }[]
  inputRequirements?: string[]
  outputFormat?: string
}

export const SKILL = {
  ...INVOCABLE,
  compatibility: { type: value.prose },
  whenToUse: { type: value.prose, key: 'when_to_use' },
  paths: { type: value.globList },
  autoTrigger: { type: value.flag },
  autoTriggerConditions: { type: value.sentences },
  inputRequirements: { type: value.sentences },
  outputFormat: { type: value.text },
} satisfies Table

/** AIWG nests what a skill needs to be a command under `commandHint`. */
function liftCommandHint({ values, rest, places }: Fields<typeof SKILL>): void {
  if (!isData(rest.commandHint)) return
  const hints = { ...rest.commandHint }
  for (const name of ['argumentHint', 'allowedTools', 'model', 'category'] as const) {
    if (name in values || hints[name] == null) continue
    const read = SKILL[name].type.read(hints[name])
    if (read === undefined) continue
    Object.assign(values, { [name]: read })
    places[name] = ['commandHint', name]
    hints[name] = undefined
  }
  rest.commandHint = unlessEmpty(hints)
}

const skillReader = markdownReader('skill', SKILL, (fields) => {
  liftCommandHint(fields)
  return { kind: 'skill', ...fields.values }
})

export const skillKind: KindModule<Skill> = {
  places: { folders: { skills: TOP_LEVEL_MARKDOWN } },
  reader: skillReader,
  render: (job) => ({ job }),
  scaffold: ({ id, base, description }) => [
    newMarkdown(
      `${base}skills/${id}/SKILL.md`,
      {
        name: id,
        description: description ?? `Gives the steps for ${id}. Use when asked for ${id}.`,
        metadata: { version: '0.1.0' },
      },
      `# ${titleOf(id)}`,
      '1. Gather what the work needs.\n2. Do the work.\n3. Check the result, and report it.',
    ),
  ],
}
