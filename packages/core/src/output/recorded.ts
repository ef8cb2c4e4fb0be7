import path from 'node:path'
import type { Provenance } from '../model/artifact.ts'
import { openDisk } from './disk.ts'
import { prefixOf, resolveLinks } from './paths.ts'
import { readState } from './recovery.ts'

/** What earlier builds left in a folder. Paths are relative to the root. */
export interface Recorded {
  /** The whole files that are ours. */
  files: Set<string>
  /** The shared files that we made. */
  created: string[]
  sources: string[]
  targets: string[]
}

/** Nothing, if the manifest cannot be read: writing reports that. */
export function recordedOutput(root: string, base: string): Recorded {
  try {
    const { files, shared } = readState(openDisk(resolveLinks(path.resolve(root, base)))).manifest
    const parts = [...shared.values()].flatMap(({ entries = [], sections = [] }) => [
      ...entries,
      ...sections,
    ])
    const owners = [...files.values(), ...parts]
    const prefix = prefixOf(root, base)
    return {
      files: new Set([...files.keys()].map((file) => prefix + file)),
      created: [...shared].flatMap(([file, { created }]) => (created ? prefix + file : [])),
      sources: allOf(owners, 'sources'),
      targets: allOf(owners, 'targets'),
    }
  } catch {
    return { files: new Set(), created: [], sources: [], targets: [] }
  }
}

function allOf(owners: Provenance[], key: keyof Provenance): string[] {
  const names = new Set<string>()
  for (const owner of owners) for (const name of owner[key]) names.add(name)
  return [...names]
}
