// Reads and validates agentmill.config.json.
import path from 'node:path'
import type * as Jsonc from 'jsonc-parser'
import { attempt, snapshot } from '../fs/snapshot.ts'
import { encodingProblem, parseDocument } from '../parse/document.ts'
import { isTooLong, MAX_SOURCE_LENGTH, tooLong } from '../parse/nodes.ts'
import { schemaFindings, schemaProblems, type SchemaOptions } from '../parse/schema.ts'
import { TARGET_ALIASES } from '../platforms/names.ts'
import type { Diagnostic, Position } from '../types/diagnostic.ts'
import type { Data, DataPath, Document } from '../types/document.ts'
import type { Options } from '../types/options.ts'
import { lazyModule, once } from '../utils/memo.ts'
import { decodeText } from '../utils/text.ts'

export const CONFIG_RULES: SchemaOptions = { strict: true, aliases: TARGET_ALIASES }

type OptionLocation = Position & { path: string }

export function invalidOption(message: string, place?: OptionLocation): Diagnostic {
  return { severity: 'error', code: 'invalid-option', message, ...place }
}

export const CONFIG_FILE = 'agentmill.config.json'
const TOO_LONG = tooLong('Shorten it: it should hold only options.').message

const jsonc = lazyModule<typeof Jsonc>('jsonc-parser')

export interface ConfigFile {
  /** Empty when there is no file, or it has errors. */
  options: Options
  diagnostics: Diagnostic[]
  placeOf?: (option: keyof Options, ...below: DataPath) => OptionLocation | undefined
}

export function noOptions(diagnostics: Diagnostic[] = []): ConfigFile {
  return { options: {}, diagnostics }
}

function invalidFile(message: string, position: Position = { line: 1, column: 1 }): ConfigFile {
  return noOptions([invalidOption(message, { path: CONFIG_FILE, ...position })])
}

function withOptions(data: Data, document: () => Document): ConfigFile {
  const options = { ...data }
  delete options.$schema
  const placeOf = (option: keyof Options, ...below: DataPath) => {
    const located = document().block!.locate([option, ...below])
    return located && { path: CONFIG_FILE, ...document().positionAt(located.value.start) }
  }
  return { options, diagnostics: [], placeOf }
}

const withoutSpace = (text: string) => text.replace(/\s/g, '')

/** Valid options in strict JSON need no parser that locates, which is slow to load. */
function plainOptions(text: string): Data | undefined {
  return attempt(() => {
    const data = JSON.parse(text) as Data
    // `JSON.parse` drops a repeated key in silence.
    const isWhole = withoutSpace(JSON.stringify(data)) === withoutSpace(text)
    return isWhole && schemaProblems('config', data).length === 0 ? data : undefined
  })
}

export function readConfigFile(folder: string): ConfigFile {
  const file = path.join(folder, CONFIG_FILE)
  const disk = snapshot()
  if (!disk.exists(file)) return noOptions()
  let bytes: Uint8Array
  try {
    // A character takes at most four bytes, so a larger file need not be read.
    if (disk.sizeOf(file) > 4 * MAX_SOURCE_LENGTH) return invalidFile(TOO_LONG)
    bytes = disk.read(file)
  } catch (error) {
    const { code = 'unknown' } = error as NodeJS.ErrnoException
    return invalidFile(
      `The config file cannot be read (${code}). Make it a file that you may read.`,
    )
  }

  const text = decodeText(bytes)
  if (isTooLong(text)) return invalidFile(TOO_LONG)
  const plain = encodingProblem(bytes) ? undefined : plainOptions(text)
  if (plain)
    return withOptions(
      plain,
      once(() => parseDocument(CONFIG_FILE, text)),
    )
  if (jsonc().stripComments(text).trim() === '') return noOptions()
  const document = parseDocument(CONFIG_FILE, text)
  const block = document.block!
  const placeAt = (offset: number) => ({ path: CONFIG_FILE, ...document.positionAt(offset) })
  const badEncoding = encodingProblem(bytes)
  if (badEncoding)
    return invalidFile(badEncoding.message, document.positionAt(badEncoding.range.start))
  // Comments and trailing commas, which are repaired with a warning elsewhere, are allowed here.
  const findings =
    block.data === undefined
      ? block.problems.filter(({ severity }) => severity !== 'warning')
      : schemaFindings('config', block.data, (at) => block.locate(at), block.range, CONFIG_RULES)
  const diagnostics = findings
    .toSorted((a, b) => a.range.start - b.range.start)
    .map(({ message, range }) => invalidOption(message, placeAt(range.start)))
  return diagnostics.length > 0
    ? noOptions(diagnostics)
    : withOptions(block.data as Data, () => document)
}
