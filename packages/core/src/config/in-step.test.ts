import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { makeProject, REPOSITORY } from '../../../../test/support/project.ts'
import { TARGET_IDS } from '../platforms/index.ts'
import { TARGET_ALIASES } from '../platforms/names.ts'
import { KINDS } from '../types/kind.ts'
import { resolveConfig } from './index.ts'

const read = (file) => fs.readFileSync(path.join(REPOSITORY, file), 'utf8')
const schema = JSON.parse(read('schemas/config.schema.json'))
const names = Object.keys(schema.properties).filter((name) => name !== '$schema')
const captures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1])

test('the schema has the members of Options', () => {
  const source = read('packages/core/src/types/options.ts')
  const [body] = /^export interface Options \{.*?^\}/ms.exec(source)
  expect(names.toSorted()).toEqual(captures(body, /^ {2}(\w+)\??:/gm).sort())
})

test('the schema has every target and kind (`npm run docs` adds a target)', () => {
  const targets = [...TARGET_IDS, ...Object.keys(TARGET_ALIASES)]
  expect(schema.definitions.target.enum.toSorted()).toEqual(targets.sort())
  expect(schema.properties.kinds.propertyNames.enum).toEqual(KINDS)
})

test('the defaults that editors show are the real ones', () => {
  const defaults = names
    .filter((name) => 'default' in schema.properties[name])
    .map((name) => [name, schema.properties[name].default])
  expect(resolveConfig({ root: makeProject() }).config).toMatchObject(Object.fromEntries(defaults))
})

test('the docs have a row for every option', () => {
  expect(captures(read('docs/reference/options.md'), /^\| `(\w+)`/gm)).toEqual(
    expect.arrayContaining(names),
  )
})
