// Builds one history of edits in each incremental way, and afresh.
import fs from 'node:fs'
import path from 'node:path'
import { expect, vi } from 'vitest'
import { invalidate } from '../../packages/core/src/fs/snapshot.ts'
import {
  build,
  cachedNoOpBuild,
  createCache,
  savedEdit,
  toJson,
} from '../../packages/core/src/index.ts'
import { makeProject, markdown, readTree, writeFiles } from './project.ts'

/** Lets the cache trust files that were just written, as it does a moment later. */
export function ageFiles() {
  const now = Date.now
  vi.spyOn(Date, 'now').mockImplementation(() => now() + 10_000)
}

export const described = (more = '', body?) =>
  markdown(`description: Does the work.\n${more}`, body)

/** With the clock put forward, a real tick has to pass for a file's times to change. */
export const nextTick = () => new Promise((resolve) => setTimeout(resolve, 12))

function apply(root, [file, content]) {
  if (content === undefined) fs.rmSync(path.join(root, file), { force: true })
  else writeFiles(root, { [file]: content })
}

const outcome = (root, result) => ({
  report: JSON.stringify(toJson(result), null, 1).replaceAll(root, ''),
  failed: result.failed,
  changes: result.changes ?? [],
  files: Object.entries(readTree(root)).filter(([file]) => !file.startsWith('node_modules/')),
})

/** As the command line builds: nothing but the saved snapshot outlives it. */
export async function newProcess(options) {
  const run = { isPartial: true }
  const edited = await savedEdit(options, run)?.write()
  if (edited) return { ...edited, edit: true }
  return cachedNoOpBuild(options, run) ?? (await build(options))
}

/** Each builds a project of its own, and is told which files have changed. */
export const BUILDERS = {
  checked(options) {
    const cache = createCache()
    return () => build(options, cache)
  },
  events(options) {
    const cache = Object.assign(createCache(), { trustsEvents: true })
    return (...files) => {
      // No watcher is told of a hand edit of an output. That takes a check.
      cache.trustsEvents = !files.some((file) => /\.claude\/agents\/mate/.test(file))
      invalidate(
        cache,
        files.map((file) => path.join(options.root, file)),
      )
      return build(options, cache)
    }
  },
  restarted(options) {
    writeFiles(options.root, { 'node_modules/.keep': '' })
    return () => newProcess(options)
  },
}

/** The paths that `work` passes to the functions of `node:fs`, from the root. */
export async function pathsTouched(
  root,
  work,
  names = Object.keys(fs).filter((n) => /Sync$/.test(n)),
) {
  const spies = names.flatMap((name) => (fs[name] ? vi.spyOn(fs, name) : []))
  await work()
  const files = spies.flatMap((spy) => spy.mock.calls.map(([file]) => String(file)))
  for (const spy of spies) spy.mockRestore()
  return files.filter((file) => file.startsWith(root)).map((file) => path.relative(root, file))
}

export const crew = (size) =>
  Object.fromEntries(
    Array.from({ length: size }, (_, n) => [
      [`agents/mate-${n}.md`, described()],
      [`skills/knot-${n}/SKILL.md`, described('', 'See [this](notes.md).')],
      [`skills/knot-${n}/notes.md`, 'Bowline.\n'],
    ]).flat(),
  )

const wayOf = ({ edit, changes }) => (edit ? 'slice' : changes ? 'whole' : 'skipped')

/** Compares each builder with a fresh build after each step. Returns the way that each took. */
export async function compareHistory(start, options, steps, names = Object.keys(BUILDERS)) {
  const fresh = { ...options, root: makeProject(start) }
  const builders = names.map((name) => {
    const root = makeProject(start)
    return { name, root, rebuild: BUILDERS[name]({ ...options, root }) }
  })
  const taken = []
  for (const changes of [[], ...steps]) {
    if (changes.length > 0) await nextTick()
    for (const { root } of [fresh, ...builders]) for (const each of changes) apply(root, each)
    const expected = outcome(fresh.root, await build(fresh))
    const ways = {}
    for (const { name, root, rebuild } of builders) {
      const result = await rebuild(...changes.map(([file]) => file))
      ways[name] = wayOf(result)
      const step = { name, after: changes }
      expect({ step, ...outcome(root, result) }).toEqual({ step, ...expected })
    }
    taken.push(ways)
  }
  return taken.slice(1)
}
