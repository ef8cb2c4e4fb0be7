import fs from 'node:fs'
import path from 'node:path'
import { publint } from 'publint'
import { formatMessage } from 'publint/utils'
import { expect, test } from 'vitest'
import { makeProject, REPOSITORY } from '../support/project.ts'
import { npx, run, TARBALL } from './consumer.ts'

const SHIPPED = [
  /^(?:LICENSE|README\.md|package\.json|client\.d\.ts)$/,
  /^dist\/(?:chunks\/)?[\w-]+\.js$/,
  /^dist\/inspector\/main\.(?:js|css)$/,
  /^dist\/validators\/[\w-]+\.cjs$/,
  /^dist\/types\/(?:core\/src\/(?:public|types\/(?:artifact|diagnostic|document|ir|kind|options)|platforms\/(?:index|names))|[\w-]*plugin\/src\/\w+)\.d\.ts$/,
  /^dist\/launcher\/[\w-]+\.mjs$/,
  /^assets\/m365\/\w+\.png$/,
  /^assets\/adk\/(?:DEPLOY\.md|(?:lib\/)?\w+\.mjs)$/,
  /^docs\/(?:[\w/-]+\.md|inspector\.png)$/,
  /^schemas\/[\w-]+\.schema\.json$/,
]

test('holds no tests, no internal types and nothing from earlier builds', () => {
  const listing = run(REPOSITORY, 'tar', '-tzf', TARBALL)
  const files = listing.match(/(?<=^package\/).+/gm)
  expect(files).toContain('LICENSE')
  expect(files.filter((file) => !SHIPPED.some((pattern) => pattern.test(file)))).toEqual([])
})

test('has no install script, so npm warns of none', () => {
  const root = makeProject({ 'package.json': { private: true } })
  const output = run(root, 'sh', '-c', 'npm install --no-audit --no-fund "$0" 2>&1', TARBALL)
  expect(output).not.toMatch(/script/i)
  const packed = JSON.parse(run(root, 'tar', '-xzOf', TARBALL, 'package/package.json'))
  expect(packed.scripts).not.toHaveProperty('prepare')
})

test("packing leaves the checkout's package.json as it was", () => {
  const read = (folder) => fs.readFileSync(path.join(folder, 'package.json'), 'utf8')
  expect(read(path.dirname(TARBALL))).toBe(read(REPOSITORY))
})

test('publint has nothing to say', async () => {
  const folder = makeProject()
  run(folder, 'tar', '-xzf', TARBALL)
  const { messages, pkg } = await publint({ pkgDir: path.join(folder, 'package'), pack: false })
  expect(messages.map((message) => formatMessage(message, pkg))).toEqual([])
})

test('the types match the code under every resolution that knows "exports"', () => {
  // The rule that is left out dates from before Node could `require` an ES module.
  const flags = ['--profile', 'node16', '--ignore-rules', 'cjs-resolves-to-esm']
  // Any other problem gives an exit code, which `npx` checks.
  expect(npx(REPOSITORY, 'attw', TARBALL, ...flags)).toContain('agentmill/client')
})
