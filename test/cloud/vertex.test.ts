import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { compile } from '../../packages/core/src/public.ts'
import { compileFor } from '../support/compile.ts'
import { makeProject } from '../support/project.ts'
import { harbourProject } from '../support/vertex.ts'
import { compileCorpus, CORPUS } from './sources.ts'
import { vendorPackage } from './vendors.ts'

function protosOf(name, version) {
  const { require } = vendorPackage(name, version)
  return require('protobufjs').Root.fromJSON(require('./build/protos/protos.json')).resolveAll()
}

const cx = protosOf('@google-cloud/dialogflow-cx', '5.8.2').lookup('google.cloud.dialogflow.cx.v3')
const TYPES = {
  'agent.json': cx.lookupType('Agent'),
  'playbook.json': cx.lookupType('Playbook'),
  'tools.json': cx.lookupType('Tool'),
  'scheduler.json': protosOf('@google-cloud/scheduler', '6.0.0').lookupType(
    'google.cloud.scheduler.v1.Job',
  ),
}

function valueProblems({ name, type, resolvedType }, value) {
  if (resolvedType?.fields) return type.endsWith('Struct') ? [] : problems(resolvedType, value)
  const expected = { string: 'string', bytes: 'string', bool: 'boolean' }[type] ?? 'number'
  const isValid = resolvedType ? value in resolvedType.values : typeof value === expected
  return isValid ? [] : [`invalid ${name}`]
}

/** The library's own `verify` passes unknown and missing fields. */
function problems(type, data) {
  const isRequired = ({ options }) => options?.['(google.api.field_behavior)'] === 'REQUIRED'
  return [
    ...type.fieldsArray
      .filter((field) => isRequired(field) && !data[field.name])
      .map(({ name }) => `missing ${name}`),
    ...type.oneofsArray
      .filter(({ oneof }) => oneof.filter((key) => key in data).length > 1)
      .map(({ name }) => `several ${name}`),
    ...Object.entries(data).flatMap(([key, value]) => {
      const field = type.fields[key]
      if (!field) return [`unknown ${key}`]
      if (field.repeated !== Array.isArray(value)) return [`invalid ${key}`]
      const values = field.map ? Object.values(value) : [value].flat()
      return values.flatMap((each) => valueProblems(field, each))
    }),
  ]
}

function expectValid({ artifacts, diagnostics }, agents) {
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([])
  expect(artifacts.filter((file) => file.path.endsWith('/playbook.json'))).toHaveLength(agents)
  for (const file of artifacts) {
    const type = TYPES[file.path.split('/').slice(3).join('/')]
    for (const data of type ? [JSON.parse(Buffer.from(file.content).toString())].flat() : []) {
      expect(problems(type, data), file.path).toEqual([])
      if (type.name === 'Agent') expect([...data.description].length).toBeLessThanOrEqual(500)
      if (type.name !== 'Job') continue
      const request = JSON.parse(Buffer.from(data.httpTarget.body, 'base64').toString())
      expect(problems(cx.lookupType('DetectIntentRequest'), { session: 's', ...request })).toEqual(
        [],
      )
    }
  }
}

test('the check finds missing, unknown and invalid fields', () => {
  const playbook = { displayName: 'a', instruction: { text: 'b' }, playbookType: 'c' }
  expect(problems(TYPES['playbook.json'], playbook)).toEqual([
    'missing goal',
    'unknown text',
    'invalid playbookType',
  ])
})

test('an agent with every field fits the protos', async () => {
  expectValid(await compileFor('vertex', harbourProject()), 1)
})

test.runIf(CORPUS)('the OpenClaw skills fit the protos', async () => {
  expectValid(await compileCorpus('vertex'), 50)
})

test.runIf(CORPUS && fs.existsSync(path.join(CORPUS, 'agentshift')))(
  "AgentShift's agents fit the protos",
  async () => {
    const root = makeProject()
    for (const name of ['vertex', 'github-to-vertex'])
      fs.cpSync(path.join(CORPUS, 'agentshift', name), path.join(root, 'agents', name), {
        recursive: true,
      })
    expectValid(await compile({ root, targets: ['vertex'] }), 2)
  },
)
