// An IR document, in JSON or YAML: anyone's, or ours with the rest of the model inside.
import { dataOf, defined, filled, isData, withoutNulls, type Data } from '../../model/data.ts'
import type { Document } from '../../model/document.ts'
import type { Extension, Instructed, Restored } from '../../model/extension.ts'
import { digestOf, IR_PLACES, OUR_EXTENSION, unpackAssets } from '../../model/ir-fields.ts'
import { toKebabCase } from '../../model/names.ts'
import { passagesFor } from '../../model/passages.ts'
import { nameOf, parentOf } from '../../model/paths.ts'
import { hasSignature } from '../../model/signatures.ts'
import { firstLine, type Header } from '../../model/source.ts'
import { schemaProblems } from '../../document/schema.ts'
import { valueAt } from '../../model/spelling.ts'
import { isMarkdown } from '../definition.ts'
import { knowledgeFiles } from '../knowledge.ts'
import { originOf } from '../origin.ts'
import type { Reader } from '../reader.ts'

const EXTENSIONS = ['metadata', 'platform_extensions']
const NEWEST_FORMAT = 1

function irFields(data: Data, derived: unknown[] = []): Data {
  const entries = Object.entries<string[]>(IR_PLACES)
    .filter(([, [, below]]) => !derived.includes(below))
    .map(([field, [key, below]]) => [field, below ? dataOf(data[key!])[below] : data[key!]])
  return defined(Object.fromEntries(entries) as Data)
}

function faultIn({ digest, ...ours }: Data): string | undefined {
  if (typeof ours.format === 'number' && ours.format > NEWEST_FORMAT) {
    return 'A newer agentmill wrote this. Upgrade agentmill.'
  }
  if (digest === digestOf(ours)) return undefined
  return 'This part is written by agentmill, and was changed. Change the source that it came from, or remove the part to keep only what the IR itself holds.'
}

/** Nothing in the IR says what kind a document is, so its folder does. */
function foreign({ path }: Document, data: Data, others: Data): Data {
  const { constraints, triggers, ...fields } = withoutNulls(irFields(data))
  // The schema shares these shapes with frontmatter, where a trigger may be a phrase.
  const starts: unknown[] = Array.isArray(triggers) ? triggers : []
  const shaped = {
    constraints: constraints && withoutNulls(dataOf(constraints)),
    triggers: filled(starts.filter(isData)),
    triggerPhrases: filled(starts.filter((trigger) => typeof trigger === 'string')),
  }
  const kind = { skills: 'skill', commands: 'command' }[nameOf(parentOf(path))] ?? 'agent'
  const id = toKebabCase(String(fields.id))
  return {
    body: '',
    ...fields,
    ...shaped,
    kind,
    id,
    platform: 'generic',
    platformExtensions: filled(others),
  }
}

function restoredFields(data: Data, ours: Data, others: Data): Data {
  const own = Object.entries(others).filter(([name]) => (ours.own as string[]).includes(name))
  return {
    ...irFields(data, ours.derived as string[]),
    ...(unpackAssets(ours.model) as Data),
    platformExtensions: filled(Object.fromEntries(own)),
  }
}

/** Also one whose `ir_version` is misspelt, so that the mistake is reported. */
const isIr = (data: unknown) =>
  valueAt(data, 'ir_version') !== undefined ||
  valueAt(valueAt(data, 'persona'), 'system_prompt') !== undefined

export const ir: Reader = {
  kinds: ['agent'],
  recognizes: (document) =>
    !isMarkdown(document) &&
    hasSignature(document.text, 'ir') &&
    (document.block?.data === undefined || isIr(document.block.data)),
  read(document, placement) {
    const block = document.block!
    const data = dataOf(block.data)
    const header: Header = {
      data,
      locate: (path) => block.locate(path),
      understood: [],
      faults: [],
    }
    const checked = { document, placement, header, schema: 'ir', isStrict: true }
    if (schemaProblems('ir', data).length > 0) return checked

    const { [OUR_EXTENSION]: ours, ...others } = dataOf(dataOf(data.metadata).platform_extensions)
    const message = isData(ours) ? faultIn(ours) : undefined
    if (message) {
      const range = block.locate([...EXTENSIONS, OUR_EXTENSION])?.key ?? firstLine(document)
      header.faults.push({ range, message })
      return checked
    }
    const { body, ...places } = { ...IR_PLACES, platformExtensions: EXTENSIONS }
    const located = originOf(document, { ...places, prompt: body })
    const origin = defined({
      ...located,
      locate: (field: Parameters<typeof located.locate>[0]) =>
        located.locate(field[0] === 'body' || field[0] === 'passages' ? ['prompt'] : field),
      restored: isData(ours) ? (unpackAssets(ours.restored) as Restored) : undefined,
    })
    const fields = isData(ours)
      ? restoredFields(data, ours, others)
      : foreign(document, data, others)
    const extension = defined({ ...fields, origin }) as Extension
    if (extension.passages && passagesFor(extension.passages).text !== extension.body) {
      header.faults.push({
        range: block.locate(body)?.key ?? firstLine(document),
        message: `This prompt was changed, but targets get theirs from the passages under "${OUR_EXTENSION}". Change the source that it came from, or remove that part.`,
      })
    }
    // Ours carry their files inside.
    const attachments = ours
      ? []
      : knowledgeFiles(document.path, (extension as Instructed).knowledge)
    return { ...checked, extension, attachments }
  },
}
