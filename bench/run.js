// The benchmark of docs/performance.md. Progress and the goals go to stderr, and Markdown to stdout.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { builds, watch } from './builds.js'
import { remove } from './files.js'
import { generateSources } from './generate.js'
import { launcher } from './launcher.js'
import { lint } from './lint.js'
import { readOptions, USAGE } from './options.js'
import { createRunner } from './processes.js'
import { formatResults, formatWork } from './report.js'
import { multiply, readSources } from './sources.js'
import {
  agentmillProject,
  installRulesync,
  REPOSITORY,
  RULESYNC_VERSION,
  rulesyncProject,
  TARGETS,
} from './tools.js'

const SCENARIOS = { builds, watch, lint, launcher }

function refuse(message) {
  console.error(message)
  process.exit(2)
}

async function measureSize(size, sources, { folder, runner, options }) {
  const samples = {}
  const projects = {}
  // Within a round the tools take turns, so that a busy moment of the machine falls on all of them.
  const first = size === 1 && options.hasCompileCache ? 0 : 1
  for (const name of options.scenarios.filter((name) => size === 1 || name !== 'launcher')) {
    const taken = {}
    let round
    try {
      await SCENARIOS[name]({
        ...{ size, folder, sources, runner },
        agentmill: () => (projects.ours ??= agentmillProject(path.join(folder, 'ours'), sources)),
        rulesync: () =>
          options.hasRulesync &&
          (projects.rulesync ??= rulesyncProject(path.join(folder, 'rulesync'), sources, runner)),
        async rounds(take) {
          for (round = first; round <= options.runs; round++) await take(round)
        },
        record(what, sample) {
          // Round 0 only fills the compile cache.
          if (round > 0) (taken[what] ??= []).push(sample)
          const seconds = (sample.cpu ?? sample.wall).toFixed(3)
          console.error(`${size}×, round ${round}/${options.runs}, ${what}: ${seconds} s`)
        },
      })
      Object.assign(samples, taken)
    } catch (error) {
      // The other scenarios are still worth their figures.
      console.error(`${name} at ${size}× failed: ${error.message}`)
      process.exitCode = 1
    }
    await runner.stopAll()
  }
  return samples
}

function describeRun(originals, { folder, runs, hasRulesync, hasCompileCache }) {
  const versionIn = (place) =>
    JSON.parse(fs.readFileSync(path.join(REPOSITORY, place, 'package.json'), 'utf8')).version
  const origin = folder ? `sources from \`${path.basename(folder)}\`` : 'generated sources'
  const memory = `${Math.round(os.totalmem() / 2 ** 30)} GiB`
  const snapshot = process.config.variables.node_use_node_snapshot ? 'with' : 'without'
  return [
    `- 1× is ${originals.length} ${origin}, for ${TARGETS.join(', ')}.`,
    `- Medians. Rounds: ${runs}. V8 compile cache: ${hasCompileCache ? 'warm' : 'off'}.`,
    `- ${os.cpus()[0]?.model}, ${os.availableParallelism()} cores, ${memory}, ${os.type()} ${os.arch()}.`,
    `- Node ${process.versions.node} ${snapshot} a start-up snapshot, agentmill ${versionIn('')}, ${hasRulesync ? `rulesync ${RULESYNC_VERSION}, ` : ''}ESLint ${versionIn('node_modules/eslint')}.`,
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

const samples = {}
for (const size of options.sizes) {
  const folder = path.join(scratch, `${size}x`)
  samples[size] = await measureSize(size, multiply(originals, size), { folder, runner, options })
  remove(folder)
}
console.error(`\n${formatResults(samples, options.sizes)}\n`)
const parts = [
  formatResults(samples, options.sizes, { hasGoals: false }),
  formatWork(samples),
  describeRun(originals, options),
]
console.log(parts.filter(Boolean).join('\n\n'))
