// How the cost of one source grows with its size. Linear cost gives a ratio of 4, and quadratic 16.
// Each shape repeats one thing, and is compiled for all targets and linted with `strict`, at two sizes.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { Linter } from 'eslint'
import agentmill from '../../dist/eslint.js'
import { compile } from '../../dist/index.js'
import { remove, write } from '../files.js'
import { SHAPES } from './shapes.js'

const TARGETS = [
  ...'claude claude-plugin codex copilot cursor windsurf opencode factory warp gemini'.split(' '),
  ...'openclaw generic m365 bedrock vertex ir'.split(' '),
]
/** Above this ratio a shape is measured again, since a pause for garbage can cause it. */
const DOUBTFUL = 5
const TOO_STEEP = 8
const MOST_SAMPLES = 3

const WORK = {
  build: (root) => compile({ root, targets: TARGETS }),
  lint(root, files) {
    // The presets look for a file's project from the working folder.
    process.chdir(root)
    for (const [name, text] of Object.entries(files)) {
      new Linter({ cwd: root }).verify(text, agentmill.configs.strict, path.join(root, name))
    }
    process.chdir(os.tmpdir())
  },
}

/** In milliseconds. */
async function cpuTime(work, files) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'agentmill-growth-')))
  try {
    for (const [name, text] of Object.entries(files)) write(path.join(root, name), text)
    const before = process.cpuUsage()
    await work(root, files)
    const { user, system } = process.cpuUsage(before)
    return (user + system) / 1000
  } finally {
    remove(root)
  }
}

async function measure(work, shape, size) {
  let [small, large] = [Infinity, Infinity]
  for (let sample = 0; sample < MOST_SAMPLES; sample++) {
    // The larger first, so that loading and warming up cannot flatter the ratio.
    large = Math.min(large, await cpuTime(work, shape(4 * size)))
    small = Math.min(small, await cpuTime(work, shape(size)))
    if (large / small <= DOUBTFUL) break
  }
  return { ratio: large / small, time: large }
}

function summary(name, results) {
  const by = (key) => results.toSorted((a, b) => a[key] - b[key])
  const median = (key) => by(key)[results.length >> 1][key]
  const [steepest, slowest] = [by('ratio').at(-1), by('time').at(-1)]
  const cells = [
    `${median('ratio').toFixed(1)}`,
    `${steepest.ratio.toFixed(1)} (${steepest.label})`,
    `${Math.round(median('time'))} ms`,
    `${Math.round(slowest.time)} ms (${slowest.label})`,
  ]
  return `| ${name} | ${cells.join(' | ')} |`
}

const { values } = parseArgs({
  options: { size: { type: 'string', default: '25000' }, only: { type: 'string', default: '' } },
})
const size = Number(values.size)
const shapes = [...SHAPES].filter(([label]) => label.includes(values.only))
if (!(size >= 1) || shapes.length === 0) {
  console.error('--size takes a number of characters, and --only a part of the name of a shape.')
  process.exit(2)
}

const rows = []
for (const [name, work] of Object.entries(WORK)) {
  const results = []
  for (const [label, shape] of shapes) {
    const { ratio, time } = await measure(work, shape, size)
    console.error(`${name} ${label}: ${Math.round(time)} ms, ratio ${ratio.toFixed(1)}`)
    results.push({ label, ratio, time })
    if (ratio > TOO_STEEP) process.exitCode = 1
  }
  rows.push(summary(name, results))
}
console.log(`${shapes.length} shapes, at ${size} and ${4 * size} characters:\n`)
console.log('| | Median ratio | Highest ratio | Median time | Longest time |')
console.log(['| --- | --- | --- | --- | --- |', ...rows].join('\n'))
