// Compiles each schema ahead of time: loading ajv and compiling at start-up costs half a second.
import fs from 'node:fs'
import path from 'node:path'
import { Ajv } from 'ajv'
import standaloneCode from 'ajv/dist/standalone/index.js'
import addFormats from 'ajv-formats'

const SUFFIX = '.schema.json'
const DEFINITIONS_ONLY = `common${SUFFIX}`

/** Validators embed their schemas, so the text that is only for editors is left out. */
function readSchema(file) {
  const schema = JSON.parse(fs.readFileSync(file, 'utf8'), (key, value) =>
    (key === 'description' || key === '$comment') && typeof value === 'string' ? undefined : value,
  )
  // Further down, a title is the wording for what a value must be.
  delete schema.title
  return schema
}

export function writeValidators(schemaFolder, outFolder) {
  const files = fs.readdirSync(schemaFolder).filter((file) => file.endsWith(SUFFIX))
  const ajv = new Ajv({
    allErrors: true,
    verbose: true,
    messages: false,
    inlineRefs: false,
    allowUnionTypes: true,
    strictTypes: false,
    code: { source: true },
  })
  // Only a validator whose schema uses `format` loads this library.
  addFormats(ajv)
  for (const file of files) ajv.addSchema(readSchema(path.join(schemaFolder, file)), file)
  fs.mkdirSync(outFolder, { recursive: true })
  for (const file of files.filter((name) => name !== DEFINITIONS_ONLY)) {
    const target = path.join(outFolder, file.replace(SUFFIX, '.cjs'))
    fs.writeFileSync(target, standaloneCode(ajv, ajv.getSchema(file)))
  }
}

if (process.argv[1] === import.meta.filename) writeValidators('schemas', 'dist/validators')
