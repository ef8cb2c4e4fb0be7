// Prompts, templates and souls: Markdown whose frontmatter is optional.
import { posix } from 'node:path'
import { filled } from '../../model/data.ts'
import type { Document } from '../../model/document.ts'
import type { Soul } from '../../model/extension.ts'
import { toKebabCase } from '../../model/names.ts'
import { foldersAbove, nameOf, packageKindAt, parentOf } from '../../model/paths.ts'
import type { Attachment, Placement, Source } from '../../model/source.ts'
import { withLf } from '../../model/text.ts'
import { define, isMarkdown, peek } from '../definition.ts'
import { COMMON } from '../fields/common.ts'
import { parameters } from '../fields/parameters.ts'
import { readFields, type Table } from '../fields/table.ts'
import * as value from '../fields/values.ts'
import type { Reader } from '../reader.ts'

const PROMPT = {
  ...COMMON,
  purpose: { type: value.text },
  useWhen: { type: value.sentences },
  variables: { type: parameters },
  requiredContext: { type: value.sentences },
} satisfies Table

const TEMPLATE = {
  ...COMMON,
  format: { type: value.text },
  variables: { type: parameters },
  sections: { type: value.list },
  targetArtifact: { type: value.text },
} satisfies Table

const SOUL = {
  ...COMMON,
  scope: { type: value.oneOf('project', 'agent') },
  targetAgent: { type: value.text },
  sections: { type: value.list },
  companions: {
    type: value.shape<NonNullable<Soul['companions']>>(['style', 'memory', 'examples']),
  },
  estimatedTokens: { type: value.count },
} satisfies Table

export const prompt: Reader = {
  kinds: ['prompt'],
  recognizes: isMarkdown,
  read(document, placement) {
    const fields = readFields(document, PROMPT)
    const description = fields.values.description ?? fields.values.purpose
    return define(document, placement, fields, { ...fields.values, kind: 'prompt', description })
  },
}

/** Other frontmatter belongs to the document that the template is for. */
function describesTemplate(document: Document): boolean {
  const keys = ['description', 'variables', 'targetArtifact']
  return keys.some((key) => peek(document, key) !== undefined)
}

/** Frontmatter that does not parse is reported if it is ours. One with placeholders is not. */
function isBrokenDescription({ block, text }: Document): boolean {
  if (!block || block.data !== undefined) return false
  const typed = text.slice(block.range.start, block.range.end)
  return /^description:/im.test(typed) && !/^layout:|[{<]/m.test(typed)
}

export const template: Reader = {
  kinds: ['template'],
  // Web apps and site generators have a `templates` folder too.
  recognizes: (document, { declared }) =>
    isMarkdown(document) &&
    (declared ||
      foldersAbove(document.path).some(packageKindAt) ||
      (describesTemplate(document) && peek(document, 'layout') === undefined) ||
      isBrokenDescription(document)),
  withBlocks: (document) =>
    document.block && !describesTemplate(document) && !isBrokenDescription(document)
      ? {
          ...document,
          block: undefined,
          body: withLf(document.text),
          bodyStart: 0,
        }
      : document,
  read(document, placement) {
    const fields = readFields(document, TEMPLATE)
    const { format = 'markdown' } = fields.values
    return define(document, placement, fields, { ...fields.values, kind: 'template', format })
  },
}

/** What a soul's `companions` name, relative to the file that names them. */
function companionFiles(path: string, companions: Soul['companions'] = {}): Attachment[] {
  return Object.entries(companions)
    .filter(([, file]) => typeof file === 'string')
    .map(([role, file]) => ({
      paths: [posix.join(parentOf(path), file.replaceAll('\\', '/')).replace(/\/$/, '')],
      as: role,
      isText: role === 'style' || role === 'memory',
      field: ['companions', role],
    }))
}

function readSoul(document: Document, placement: Placement): Source {
  const fields = readFields(document, SOUL)
  const { values } = fields
  const named = /\.soul\.md$/i.test(nameOf(document.path)) ? placement.name : undefined
  const targetAgent = values.scope === 'project' ? undefined : (values.targetAgent ?? named)
  // A project's soul has no use for it, which the build then reports.
  if (!targetAgent) fields.rest.targetAgent = values.targetAgent
  if (values.scope === 'agent' && !targetAgent) {
    const range = fields.header.locate(['scope'])!.value
    fields.header.faults.push({
      range,
      message: 'Add "targetAgent": the agent whose soul this is.',
    })
  }
  const headings = [...document.body.matchAll(/^## +(.+)/gm)].map(([, text]) => toKebabCase(text!))
  const source = define(document, placement, fields, {
    ...values,
    kind: 'soul',
    scope: targetAgent ? 'agent' : 'project',
    targetAgent,
    sections: values.sections ?? filled(headings),
  })
  return { ...source, attachments: companionFiles(document.path, values.companions) }
}

export const soul: Reader = { kinds: ['soul'], recognizes: isMarkdown, read: readSoul }
