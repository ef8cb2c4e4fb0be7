import { expect, test } from 'vitest'
import { makeProject } from '../../../../test/support/project.ts'
import { CONFIG_FILE, readConfigFile } from './file.ts'

const read = (text) => readConfigFile(makeProject({ [CONFIG_FILE]: text }))

test('strict JSON gives the options and places that JSON with a comment does', () => {
  const text = '{\n  "$schema": "a b",\n  "targets": ["claude"],\n  "outDir": "out"\n}\n'
  for (const { options, diagnostics, placeOf } of [read(text), read(`${text}// A comment.`)]) {
    expect([options, diagnostics]).toEqual([{ targets: ['claude'], outDir: 'out' }, []])
    expect(placeOf('outDir')).toEqual({ path: CONFIG_FILE, line: 4, column: 13 })
  }
})

test('a key with two values is an error', () => {
  expect(read('{"outDir": "a", "outDir": "b"}').diagnostics).toMatchObject([{ severity: 'error' }])
})
