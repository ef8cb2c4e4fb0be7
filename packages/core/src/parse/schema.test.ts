import fs from 'node:fs'
import { Ajv } from 'ajv'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { isNode, parseDocument } from 'yaml'
import { REPOSITORY } from '../../../../test/support/project.ts'
import { collapseErrors, explain } from './schema-messages.ts'
import { schemaFindings, schemaProblems } from './schema.ts'

const FALLBACK = { start: 0, end: 0 }

function check(name, text, options?) {
  const document = parseDocument(text)
  const rangeOf = (node) => node && { start: node.range[0], end: node.range[1] }
  const locate = (path) => {
    const node = document.getIn(path, true)
    const siblings = document.getIn(path.slice(0, -1), true)?.items
    const key = siblings?.find((pair) => pair.value === node)?.key
    return isNode(node) ? { key: rangeOf(key), value: rangeOf(node) } : undefined
  }
  return schemaFindings(name, document.toJS(), locate, FALLBACK, options)
}

describe('frontmatter', () => {
  test.each([
    ['agent', ''],
    ['agent', 'name: Test Lead\ntools: Read, Bash(git *)\nmodel: fable\nmood: calm'],
    ['agent', 'tools: []\nmodel: [GPT-5, Claude Sonnet]\ndescription:\nreadonly: true'],
    ['agent', 'platforms: { claude: full, codex: false }\noverrides: { codex: { a: 1 } }'],
    ['agent', 'triggers: [ship it, { kind: cron, every: 30m, delivery: { mode: silent } }]'],
    ['skill', 'version: 1.0\nplatforms: [all]\nmetadata: { openclaw: { os: [linux] } }'],
    ['command', 'argument-hint: [file]\narguments: [a, { name: b, required: true }]'],
    ['rule', 'globs:\nalwaysApply: false\napplyTo: "**"\npaths: [src/**]'],
  ])('%s accepts %j', (name, text) => {
    expect(check(name, text)).toEqual([])
  })

  test.each([
    ['tools: 3', '3', 'error', '"tools" must be a list or a comma-separated string, not a number.'],
    ['tools: [Read, [a]]', '[a]', 'error', '"tools[1]" must be a string, not a list.'],
    ['maxTurns: 1.5', '1.5', 'error', '"maxTurns" must be a whole number, not 1.5.'],
    ['maxTurns: 0', '0', 'warning', '"maxTurns" must be at least 1, not 0.'],
    ['permissionMode: 1', '1', 'error', '"permissionMode" must be a string, not a number.'],
    ['isolation: box', 'box', 'warning', '"isolation" must be "worktree", not "box".'],
    ['install: [{ id: a }]', '{ id: a }', 'error', 'Add the missing key "kind" in "install[0]".'],
    ['overrides: { a/b: 1 }', '1', 'error', '"overrides.a/b" must be a mapping, not a number.'],
    ['triggers: [{ kind: cron, every: day }]', 'day', 'warning', expect.stringContaining('"30m"')],
    ['constraints:\n  supported_os:', 'supported_os', 'error', expect.stringContaining('no value')],
  ])('reports %j once', (text, at, severity, message) => {
    const start = text.lastIndexOf(at)
    const range = { start, end: start + at.length }
    expect(check('agent', text)).toMatchObject([{ range, severity, message }])
  })

  test.each([
    ['permissionMode: plann', 'permissionMode: plan'],
    ["permissionMode: 'plann'", 'permissionMode: "plan"'],
    ['constraints: { guardrail: [] }', 'constraints: { guardrails: [] }'],
  ])('suggests an edit for %j', (text, expected) => {
    const [{ start, end, text: word }] = check('agent', text)[0].suggestions[0].edits
    expect(text.slice(0, start) + word + text.slice(end)).toBe(expected)
  })

  test('does not suggest a key that is already there', () => {
    const [finding] = check('agent', 'constraints: { guardrail: [], guardrails: [] }')
    expect(finding.suggestions).toBeUndefined()
  })

  test('makes everything an error when strict', () => {
    expect(check('agent', 'maxTurns: 0', { strict: true })[0].severity).toBe('error')
  })

  test('reports a top level that is no mapping once, at the fallback', () => {
    expect(check('skill', '- a')).toMatchObject([
      {
        range: FALLBACK,
        severity: 'error',
        message: 'The top level must be a mapping, not a list.',
      },
    ])
  })

  test('has plain words for any value of any key', () => {
    const keys = ['tools', 'platforms', 'triggers', 'knowledge', 'constraints', 'install', 'model']
    const frontmatter = fc.dictionary(fc.constantFrom(...keys), fc.jsonValue({ maxDepth: 3 }))
    const property = fc.property(frontmatter, (data) => {
      for (const { message } of schemaProblems('agent', data)) {
        expect(message).not.toMatch(/undefined|\[object|rule of its schema/)
      }
    })
    fc.assert(property, { seed: 1 })
  })
})

describe('alternatives', () => {
  const named = { type: 'object', required: ['name'] }

  test.each([
    [{ anyOf: [{ type: 'string' }, named] }, 1, '"a" must be a string or a mapping, not a number.'],
    [{ anyOf: [{ type: 'string' }, named] }, {}, 'Add the missing key "name" in "a".'],
    [{ oneOf: [{ const: 'x' }, { enum: ['y'] }] }, 'z', '"a" must be "x" or "y", not "z".'],
    [{ anyOf: [{ required: ['url'] }, named] }, {}, 'Add the missing key "url" or "name" in "a".'],
    [{ if: { type: 'object' }, then: named }, {}, 'Add the missing key "name" in "a".'],
  ])('%j gives one message for %j', (schema, data, message) => {
    const validate = new Ajv({ allErrors: true, verbose: true, strict: false }).compile(schema)
    validate(data)
    expect(collapseErrors(validate.errors).map((found) => explain(found, ['a']))).toEqual([message])
  })
})

const SCHEMAS = fs.readdirSync(`${REPOSITORY}/schemas`).map((file) => file.split('.')[0])

test.each(SCHEMAS)('the %s schema describes each property', (name) => {
  const undescribed = []
  const text = fs.readFileSync(`${REPOSITORY}/schemas/${name}.schema.json`, 'utf8')
  const schema = JSON.parse(text, (key, value) => (key === 'if' ? undefined : value))
  JSON.stringify(schema, (key, value) => {
    // A reference to another schema's property takes its description.
    const lacks = (own) => !own.description && !own.$ref?.includes('#/properties/')
    if (key === 'properties') undescribed.push(...Object.keys(value).filter((k) => lacks(value[k])))
    return value
  })
  expect(schema.$id).toBe(`${name}.schema.json`)
  expect(undescribed).toEqual([])
})
