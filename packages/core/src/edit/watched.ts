// Edits in a watcher, which has the last build and the old texts in memory.
import { isDeepStrictEqual } from 'node:util'
import { dropUnused, isSameAnswer } from '../fs/snapshot.ts'
import type { Rewrite } from '../output/rewrite.ts'
import { stateStamps } from '../output/written.ts'
import type { Compilation } from '../pipeline.ts'
import type { Cache } from '../types/cache.ts'
import type { Definition, Project } from '../types/definition.ts'
import { unique } from '../utils/data.ts'
import { isSameContent } from '../utils/definitions.ts'
import { once } from '../utils/memo.ts'
import { childOf, relativePath } from '../utils/paths.ts'
import { compileEdits, type Edit } from './index.ts'
import { keysOf, outlineOf, type Outline } from './slice.ts'

/** What a compilation has in place of `folders` if it was made from a slice. */
export interface PendingEdit {
  rewrites: Rewrite[]
  /** Call it before the write. False if another build has been compiled whole or written since. */
  start: () => boolean
  /** Call it after the write. Makes this the base for the next edit. */
  finish: () => void
  whole: () => Compilation
}

interface Written {
  compilation: Compilation
  outline: () => Outline
  /** Of the manifests' folders. Another process may have built or cleaned since. */
  stamps: string
  /** The files that only edits have read. */
  inputs: string[]
  whole: Compilation
}

const IDLE_MS = 50

const lastWritten = new WeakMap<Cache, Written>()

export const forgetBuild = (cache: Cache) => lastWritten.delete(cache)

/** For a whole build that `takesEdits`, has been written, and that a repeat would give again. */
export function rememberBuild(cache: Cache, compilation: Compilation): void {
  const { config, sources, outputs } = compilation
  const outline = once(() => {
    // Those reads are no longer watched, so an edit must not find them.
    dropUnused(cache)
    return outlineOf(sources, keysOf(sources, cache.trace), outputs)
  })
  const stamps = stateStamps(config!, cache)
  lastWritten.set(cache, { compilation, outline, stamps, inputs: [], whole: compilation })
  // A watcher is idle now, and its first edit need not wait for this.
  setTimeout(() => cache.trustsEvents && lastWritten.get(cache)?.outline(), IDLE_MS).unref()
}

/** `undefined` if anything but the content of files has changed. */
function editsIn({ changed }: Cache): Edit[] | undefined {
  if (!changed) return undefined
  const edits: Edit[] = []
  for (const [read, { file, kind, before }] of changed) {
    const after = read.value
    if (isSameAnswer(before, after)) changed.delete(read)
    else if (Buffer.isBuffer(before) && Buffer.isBuffer(after)) edits.push({ file, before, after })
    else if (kind !== 'size') return undefined
  }
  const isEdited = ({ file }: { file: string }) => edits.some((each) => each.file === file)
  return edits.length > 0 && [...changed.values()].every(isEdited) ? edits : undefined
}

function editedProject(whole: Compilation, slice: Project, affected: Set<string>, edits: Edit[]) {
  const { root, project } = whole
  const edited = new Map(edits.map((edit) => [relativePath(root, edit.file), edit]))
  const among = (all: Definition[]) => (old: Definition) =>
    (affected.has(old.origin.path) &&
      all.find(
        ({ origin, package: id }) => origin.path === old.origin.path && id === old.package,
      )) ||
    old
  const inPackages = among(slice.packages.flatMap(({ members }) => members))
  const packages = project!.packages.map((group) => {
    const members = group.members.map(inPackages)
    const files = group.files?.map((each) => {
      const edit = edited.get(childOf(group.folder ?? '', each.path))
      return edit ? { ...each, content: edit.after } : each
    })
    return { ...group, members, ...(files && { files }) }
  })
  return { ...project!, definitions: project!.definitions.map(among(slice.definitions)), packages }
}

/** The last compilation with the edits since, or `undefined` if they need a whole build. */
export function compileWatched(resolve: () => unknown, cache: Cache, whole: () => Compilation) {
  const last = lastWritten.get(cache)
  const edits = last && editsIn(cache)
  if (!edits) return undefined
  const { compilation } = last
  const [config, outline] = [compilation.config!, last.outline()]
  if (stateStamps(config, cache) !== last.stamps || !isDeepStrictEqual(resolve(), config))
    return undefined
  const compiled = compileEdits(config, cache, edits, {
    outline,
    outputs: compilation.outputs,
    diagnostics: compilation.diagnostics,
    wrote(output) {
      const old = compilation.outputs[outline.positions.get(output.path)!]!
      return 'content' in old && isSameContent(old, output)
    },
  })
  if (!compiled) return undefined

  const { rewrites, diagnostics, after, affected } = compiled
  const outputs = compilation.outputs.slice()
  for (const { output } of rewrites) outputs[outline.positions.get(output.path)!] = output
  const inputs = unique([...last.inputs, ...after.inputs()])
  const seen = [...cache.changed!].map(([read, change]) => ({
    read,
    ...change,
    before: read.value,
  }))
  const base = last.whole
  const edited: Compilation = {
    ...compilation,
    project: editedProject(compilation, after.project!, affected, edits),
    outputs,
    rendered: outputs,
    diagnostics,
    inputs: inputsOf(base, inputs),
  }
  const edit: PendingEdit = {
    rewrites,
    whole,
    start: () => lastWritten.get(cache) === last && forgetBuild(cache),
    finish() {
      if (cache.build !== compilation.build) return
      for (const { read, ...change } of seen) cache.changed!.set(read, change)
      const stamps = stateStamps(config, cache)
      lastWritten.set(cache, { ...last, compilation: edited, stamps, inputs })
    },
  }
  return { ...edited, edit, folders: () => whole().folders() }
}

/** Outside `compileWatched`, where a closure would keep every earlier edit alive. */
const inputsOf = (whole: Compilation, more: string[]) => () => unique([...whole.inputs(), ...more])
