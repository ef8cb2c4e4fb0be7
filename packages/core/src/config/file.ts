import fs from 'node:fs'
import path from 'node:path'
import type * as Jsonc from 'jsonc-parser'
import { encodingProblem, parseDocument, tooLong } from '../document/index.ts'
import { schemaFindings } from '../document/schema.ts'
import type { Data } from '../model/data.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import { lazyModule } from '../model/lazy.ts'
import type { Options } from '../model/options.ts'
import { isTooLong, readBounded } from '../model/source-size.ts'
import { decodeText } from '../model/text.ts'
import { CONFIG_RULES, invalidOption, type Place } from './problems.ts'

export const CONFIG_FILE = 'agentmill.config.json'
const CONFIG_START: Place = { path: CONFIG_FILE, line: 1, column: 1 }

const jsonc = lazyModule<typeof Jsonc>('jsonc-parser')

interface ConfigFile {
  /** Empty when there is no file, or it has mistakes. */
  options: Options
  diagnostics: Diagnostic[]
  placeOf?: (option: keyof Options) => Place | undefined
}

export function readConfigFile(folder: string): ConfigFile {
  const file = path.join(folder, CONFIG_FILE)
  if (!fs.existsSync(file)) return { options: {}, diagnostics: [] }
  let bytes: Uint8Array
  try {
    bytes = readBounded(file)
  } catch (error) {
    const { code = 'unknown' } = error as NodeJS.ErrnoException
    const message = `The config file cannot be read (${code}). Make it a file that you may read.`
    return { options: {}, diagnostics: [invalidOption(message, CONFIG_START)] }
  }
  return parseConfigFile(bytes)
}

function parseConfigFile(bytes: Uint8Array): ConfigFile {
  const text = decodeText(bytes)
  if (isTooLong(text)) {
    const { message } = tooLong('Shorten it: it should hold only options.')
    return { options: {}, diagnostics: [invalidOption(message, CONFIG_START)] }
  }
  if (jsonc().stripComments(text).trim() === '') return { options: {}, diagnostics: [] }
  const document = parseDocument(CONFIG_FILE, text)
  const block = document.block!
  const placeAt = (offset: number) => ({ path: CONFIG_FILE, ...document.positionAt(offset) })
  const garbled = encodingProblem(bytes)
  if (garbled) {
    return {
      options: {},
      diagnostics: [invalidOption(garbled.message, placeAt(garbled.range.start))],
    }
  }
  // Comments and trailing commas, which are repaired with a warning elsewhere, are welcome here.
  const findings =
    block.data === undefined
      ? block.problems.filter(({ severity }) => severity !== 'warning')
      : schemaFindings('config', block.data, (at) => block.locate(at), block.range, CONFIG_RULES)
  const diagnostics = findings
    .toSorted((a, b) => a.range.start - b.range.start)
    .map(({ message, range }) => invalidOption(message, placeAt(range.start)))
  if (diagnostics.length > 0) return { options: {}, diagnostics }

  const options = { ...(block.data as Data) }
  delete options.$schema
  const placeOf = (option: keyof Options) => {
    const located = block.locate([option])
    return located && placeAt(located.value.start)
  }
  return { options, diagnostics, placeOf }
}
