// The build's scenarios. Each gives `{ turns, stop? }`: by tool, a function that takes one sample.
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { inspectOutput, outputOf, removeOutput } from './output.js'
import { agentmillProject, floorProject } from './tools.js'

const EDIT_TIMEOUT_MS = 600_000

/** Builds, and requires the same bytes each time: those of `expected`, or of the first build. */
function builder(project, { runner, sources }, expected) {
  return async () => {
    const usage = await runner.run(project.args, project.root)
    const { files, bytes, digest } = inspectOutput(project, sources)
    expected ??= digest
    if (digest !== expected) throw new Error(`${project.root}: the output differs between runs.`)
    return { ...usage, files, bytes }
  }
}

/** Gives the digest of the output, building it if there is none. */
async function built(project, { runner, sources }) {
  if (outputOf(project).length === 0) await runner.run(project.args, project.root)
  return inspectOutput(project, sources).digest
}

export async function cold(setting) {
  const { folder, sources } = setting
  const agentmill = agentmillProject(path.join(folder, 'bundle'), sources)
  const digest = await built(agentmill, setting)
  const floor = floorProject(path.join(folder, 'floor'), sources, agentmill)
  const rulesync = await setting.rulesync()
  const turn = (project, expected) => {
    const build = builder(project, setting, expected)
    return () => (removeOutput(project), build())
  }
  return {
    turns: {
      agentmill: turn(agentmill, digest),
      ...(rulesync && { rulesync: turn(rulesync) }),
      floor: turn(floor, digest),
    },
  }
}

export async function unchanged(setting) {
  const { folder, sources } = setting
  const agentmill = agentmillProject(path.join(folder, 'install'), sources, { install: true })
  const rulesync = await setting.rulesync()
  const turn = async (project) => builder(project, setting, await built(project, setting))
  return {
    turns: {
      agentmill: await turn(agentmill),
      ...(rulesync && { rulesync: await turn(rulesync) }),
    },
  }
}

async function untilWritten(file, word, watcher) {
  const deadline = Date.now() + EDIT_TIMEOUT_MS
  const isWritten = () => {
    try {
      return fs.readFileSync(file).includes(word)
    } catch {
      return false
    }
  }
  while (!isWritten()) {
    if (Date.now() > deadline) throw new Error(`An edit never reached ${file}.`)
    await watcher.whileAlive(sleep(1))
  }
}

export async function watch(setting) {
  const { folder, sources, runner } = setting
  const source = sources.find((each) => each.folder === 'agents') ?? sources[0]
  const watchers = []
  const turn = async (project) => {
    const watcher = runner.watch(project.watchArgs, project.root)
    watchers.push(watcher)
    await watcher.idle()
    const outputs = inspectOutput(project, sources).holders.get(source.mark)
    const file = project.sourceFile(source)
    const text = fs.readFileSync(file, 'utf8')
    let edits = 0
    return async () => {
      const word = `edit${++edits}x`
      const start = performance.now()
      fs.writeFileSync(file, text.replace(source.mark, `${source.mark} ${word}`))
      for (const output of outputs) {
        await untilWritten(path.join(project.root, output), word, watcher)
      }
      const wall = (performance.now() - start) / 1000
      // What it still does after the last file must not slow the next tool's turn.
      await watcher.idle()
      return { wall, files: outputs.length }
    }
  }
  const rulesync = await setting.rulesync()
  return {
    turns: {
      agentmill: await turn(agentmillProject(path.join(folder, 'watch'), sources)),
      ...(rulesync && { rulesync: await turn(rulesync) }),
    },
    stop: () => Promise.all(watchers.map((watcher) => watcher.stop())),
  }
}
