// Measures which parts of an agent survive a build for one platform, import, and a build for another.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { compile } from '../../packages/core/src/public.ts'

const PLATFORMS = ['openclaw', 'claude', 'm365', 'bedrock', 'vertex']

/** For each part of the agent, a word that occurs only in that part. */
const MARKS = {
  prompt: 'hike',
  tone: 'cheerful',
  tools: 'forecast',
  knowledge: 'trailheads',
  schedule: 'sunrise',
  guardrails: 'shortcuts',
  topics: 'politics',
  programs: 'gpsbabel',
  'install steps': 'gdal',
}

const AGENT = {
  ir_version: '1.0',
  name: 'guide',
  description: 'Plans a day outside.',
  persona: {
    system_prompt: 'Plan a hike for the day that the user names.',
    personality_notes: 'cheerful',
  },
  tools: [
    {
      name: 'forecast',
      description: 'Gives the weather.',
      kind: 'function',
      endpoint: 'https://weather.example.com/today',
      parameters: { type: 'object', properties: { place: { type: 'string' } } },
    },
  ],
  knowledge: [{ name: 'places', kind: 'file', path: 'trailheads.md' }],
  triggers: [
    { id: 'daily', kind: 'cron', cron_expr: '0 6 * * *', message: 'Say when sunrise is.' },
  ],
  constraints: {
    guardrails: ['Suggest no shortcuts'],
    topic_restrictions: ['politics'],
    required_bins: ['gpsbabel'],
  },
  install: [{ id: 'brew', kind: 'brew', formula: 'gdal' }],
}

async function bundle(files, target) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'agentmill-'))
  try {
    for (const [name, content] of files) {
      fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true })
      fs.writeFileSync(path.join(root, name), content)
    }
    const { artifacts, diagnostics } = await compile({ root, include: '.', targets: [target] })
    const error = diagnostics.find(({ severity }) => severity === 'error')
    if (error) throw new Error(`${target}: ${error.message}`)
    return artifacts.map((file) => [file.path.replace(`dist-agents/${target}/`, ''), file.content])
  } finally {
    fs.rmSync(root, { recursive: true })
  }
}

function lostFrom(files, target) {
  const text = files
    // Elsewhere it is copied as any other file of a skill, and schedules nothing.
    .filter(([name]) => target === 'openclaw' || !name.includes('jobs.json'))
    .flat()
    .map((part) => Buffer.from(part).toString())
    .join('\n')
  // Cloud Scheduler takes a request's body in Base64.
  const decoded = (text.match(/[\w+/]{40,}={0,2}/g) ?? []).map((run) => Buffer.from(run, 'base64'))
  const all = [text, ...decoded].join('\n')
  return Object.keys(MARKS).filter((part) => !all.includes(MARKS[part]))
}

async function survivalRows() {
  const source = [
    ['agents/guide.json', JSON.stringify(AGENT)],
    ['agents/trailheads.md', 'Two trailheads have parking.\n'],
  ]
  const rows = []
  for (const from of PLATFORMS) {
    const documents = await bundle(await bundle(source, from), 'ir')
    const row = [`\`${from}\``]
    for (const to of PLATFORMS) {
      const lost = lostFrom(await bundle(documents, to), to)
      row.push(lost.length === 0 ? 'all' : `all but ${lost.join(', ')}`)
    }
    rows.push(row)
  }
  return rows
}

export const regions = {
  survival: async () => ({
    headings: ['From, to', ...PLATFORMS.map((id) => `\`${id}\``)],
    rows: await survivalRows(),
  }),
}
