// The benchmark of docs/performance.md. Progress goes to stderr, and Markdown to stdout.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { cold, unchanged, watch } from './builds.js'
import { remove } from './files.js'
import { generateSources } from './generate.js'
import { lint } from './lint.js'
import { readOptions, USAGE } from './options.js'
import { createRunner } from './processes.js'
import { formatResults, formatWork } from './report.js'
import { multiply, readSources } from './sources.js'
import { installRulesync, REPOSITORY, RULESYNC_VERSION, rulesyncProject, TARGETS } from './tools.js'

const SCENARIOS = { cold, unchanged, watch, lint }

function refuse(message) {
  console.error(message)
  process.exit(2)
}

/** Tools take turns, so that a busy moment of the machine falls on all of them. */
async function sample(label, turns, runs, warmUps) {
  const samples = Object.fromEntries(Object.keys(turns).map((tool) => [tool, []]))
  for (let round = 1 - warmUps; round <= runs; round++) {
    for (const [tool, turn] of Object.entries(turns)) {
      const taken = await turn()
      if (round > 0) samples[tool].push(taken)
      const step = round > 0 ? `${round}/${runs}` : 'warm-up'
      console.error(`${label}, ${step}, ${tool}: ${(taken.cpu ?? taken.wall).toFixed(3)} s`)
    }
  }
  return samples
}

async function measure(originals, options, scratch, runner) {
  const samples = {}
  for (const size of options.sizes) {
    const folder = path.join(scratch, `${size}x`)
    const sources = multiply(originals, size)
    let project
    const rulesync = () =>
      options.hasRulesync &&
      (project ??= rulesyncProject(path.join(folder, 'rulesync'), sources, runner))
    for (const name of options.scenarios.filter((name) => size === 1 || name !== 'watch')) {
      const label = `${name} at ${size}×`
      try {
        const { turns, stop } = await SCENARIOS[name]({ folder, sources, runner, rulesync })
        const runs = size === 1 ? options.runs : options.largeRuns
        const warmUps = size === 1 && options.hasCompileCache ? 1 : 0
        samples[name] = { ...samples[name], [size]: await sample(label, turns, runs, warmUps) }
        await stop?.()
      } catch (error) {
        // The other scenarios are still worth their figures.
        console.error(`${label} failed: ${error.message}`)
        runner.stopAll()
        process.exitCode = 1
      }
    }
    remove(folder)
  }
  return samples
}

function describeRun(originals, { folder, sizes, runs, largeRuns, hasRulesync, hasCompileCache }) {
  const versionIn = (place) =>
    JSON.parse(fs.readFileSync(path.join(REPOSITORY, place, 'package.json'), 'utf8')).version
  const origin = folder ? `sources from \`${path.basename(folder)}\`` : 'generated sources'
  const counts = sizes.map((size) => `${size === 1 ? runs : largeRuns} at ${size}×`)
  const memory = `${Math.round(os.totalmem() / 2 ** 30)} GiB`
  return [
    `- 1× is ${originals.length} ${origin}, for ${TARGETS.join(', ')}.`,
    `- Medians. Runs: ${counts.join(', ')}. V8 compile cache: ${hasCompileCache ? 'warm' : 'off'}.`,
    `- ${os.cpus()[0]?.model}, ${os.availableParallelism()} cores, ${memory}, ${os.type()} ${os.arch()}.`,
    `- Node ${process.versions.node}, agentmill ${versionIn('')}, ${hasRulesync ? `rulesync ${RULESYNC_VERSION}, ` : ''}ESLint ${versionIn('node_modules/eslint')}.`,
  ].join('\n')
}

let options
try {
  options = readOptions(process.argv.slice(2))
} catch (error) {
  refuse(`${error.message}\n\n${USAGE}`)
}
if (options.wantsHelp) {
  console.log(USAGE)
  process.exit(0)
}
if (parseInt(process.versions.node) < 22) {
  const advice = `This is Node ${process.versions.node}: put a newer one first on the PATH`
  if (options.hasRulesync) {
    refuse(
      `All tools run under one Node, and rulesync needs 22 or later.\n${advice}, or pass --no-rulesync.`,
    )
  }
  if (options.hasCompileCache) refuse(`--compile-cache needs Node 22 or later.\n${advice}.`)
}
const originals = options.folder ? readSources(options.folder) : generateSources()
if (originals.length === 0) {
  refuse(`${options.folder} has no agents/*.md, commands/*.md or skills/*/SKILL.md at any depth.`)
}
if (options.hasRulesync) installRulesync()

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'agentmill-bench-')))
const runner = createRunner(scratch, options.hasCompileCache)
process.on('exit', () => {
  runner.stopAll()
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 })
})
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1))

const samples = await measure(originals, options, scratch, runner)
const parts = [
  formatResults(samples, options.sizes),
  formatWork(samples),
  describeRun(originals, options),
]
console.log(parts.filter(Boolean).join('\n\n'))
