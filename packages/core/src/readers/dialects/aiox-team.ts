// AIOX's team bundles: a name, a list of agent ids in which `*` means all, and workflows.
import { defined, isData } from '../../model/data.ts'
import type { Team } from '../../model/extension.ts'
import { toKebabCase } from '../../model/names.ts'
import { isMarkdown, peek } from '../definition.ts'
import { readFields, type Table } from '../fields/table.ts'
import * as value from '../fields/values.ts'
import { originOf } from '../origin.ts'
import type { Reader } from '../reader.ts'

const BUNDLE = {
  bundle: { type: { ...value.mapping, keys: ['name', 'icon', 'description'] } },
  members: { type: value.list, key: 'agents' },
  workflows: { type: value.list },
} satisfies Table

export const aioxTeam: Reader = {
  kinds: ['team'],
  recognizes: (document) =>
    !isMarkdown(document) &&
    (document.block?.data === undefined
      ? /^bundle:/im.test(document.text) && /^agents:/im.test(document.text)
      : isData(peek(document, 'bundle')) && peek(document, 'agents') !== undefined),
  read(document, placement) {
    const { values, rest, places, header } = readFields(document, BUNDLE)
    const { name, icon, description, ...others } = values.bundle ?? {}
    const text = (written: unknown) => (typeof written === 'string' ? written.trim() : undefined)
    const workflows = values.workflows ?? []
    const native = { ...others, ...rest }
    const extension = defined<Team>({
      kind: 'team',
      id: toKebabCase(placement.name) || 'team',
      title: text(name),
      emoji: text(icon),
      description: text(description) ?? '',
      body:
        workflows.length > 0 ? `It follows these AIOX workflows: ${workflows.join(', ')}.\n` : '',
      platform: 'aiox',
      dispatch: 'sequential',
      members: (values.members ?? []).map((agent) => ({ agent })),
      native: Object.keys(native).length > 0 ? native : undefined,
      origin: originOf(document, places),
    })
    return { document, placement, extension, header }
  },
}
