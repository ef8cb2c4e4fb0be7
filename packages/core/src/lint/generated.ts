// Tells the files that builds wrote. Any folder can hold a manifest: each package of a monorepo has its own output.
import path from 'node:path'
import { attempt, snapshot } from '../fs/snapshot.ts'
import type { Generated } from '../fs/tree.ts'
import { LOCAL, MANIFEST, PARTS, PENDING, STATE } from '../output/disk.ts'
import type { Cache } from '../types/cache.ts'
import { memoized } from '../utils/memo.ts'
import { childOf, foldersAbove, parentOf } from '../utils/paths.ts'

/** The whole files that builds wrote for a folder with a manifest. Paths are relative to the root. */
export type OutputIn = (folder: string) => Set<string>

export function generatedFiles(root: string, cache: Cache, outputIn: OutputIn): Generated {
  const disk = snapshot(cache)
  const generatedIn = memoized((folder: string) => {
    const absolute = path.join(root, folder)
    const at = (file: string) => path.join(absolute, file)
    // A search has listed the folder, and one more path for each would be one more `stat` a check.
    const entries = cache.entries.get(absolute)?.reads.list && attempt(() => disk.list(absolute))
    const mayHaveState = entries?.some(({ name }) => name.toLowerCase() === STATE) ?? true
    if (!mayHaveState || !disk.exists(at(STATE))) return undefined
    // `output/` reads the disk itself, so the snapshot would miss a build that ran since.
    const parts = attempt(() => disk.list(at(PARTS)))?.map(({ name }) => childOf(PARTS, name)) ?? []
    for (const file of [MANIFEST, LOCAL, PENDING, ...parts]) attempt(() => disk.read(at(file)))
    return outputIn(folder)
  })
  const around = memoized((folder: string) =>
    foldersAbove(childOf(folder, 'file')).flatMap((each) => generatedIn(each) ?? []),
  )
  return { has: (file) => around(parentOf(file)).some((files) => files.has(file)) }
}
