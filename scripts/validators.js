// Compiles each schema ahead of time: loading ajv and compiling at start-up costs half a second.
import fs from 'node:fs'
import path from 'node:path'
import { Ajv } from 'ajv'
import standaloneCode from 'ajv/dist/standalone/index.js'
import addFormats from 'ajv-formats'

const SUFFIX = '.schema.json'

export function writeValidators(schemaFolder, outFolder) {
  const files = fs.readdirSync(schemaFolder).filter((file) => file.endsWith(SUFFIX))
  const ajv = new Ajv({
    allErrors: true,
    verbose: true,
    allowUnionTypes: true,
    strictTypes: false,
    code: { source: true },
  })
  addFormats(ajv)
  for (const file of files) {
    ajv.addSchema(JSON.parse(fs.readFileSync(path.join(schemaFolder, file), 'utf8')), file)
  }
  fs.mkdirSync(outFolder, { recursive: true })
  for (const file of files) {
    const target = path.join(outFolder, file.replace(SUFFIX, '.cjs'))
    fs.writeFileSync(target, standaloneCode(ajv, ajv.getSchema(file)))
  }
}
