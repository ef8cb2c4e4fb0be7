// Recognises an installation whose manifest is gone, so that nothing of it is left behind.
import fs from 'node:fs'
import { CLIENT_PLACES } from '../project/client-files.ts'
import { isData, unique } from '../utils/data.ts'
import { BANNER_TEXT, HOOKS_FOLDER, type Disk } from './disk.ts'
import { OutputError } from './errors.ts'
import { emptyManifest, type EntryRecord, type Manifest } from './manifest.ts'
import { findBlock } from './merge/block.ts'
import { editorOf } from './merge/share.ts'

/** Stands for the owners that are no longer known. Only a run that is not narrowed covers it. */
export const UNKNOWN_OWNER = { targets: ['*'], sources: ['*'] }

/** Where the clients that load hooks as a plugin have ours. */
const ADAPTER_NAME = 'agentmill-hooks'

function filesBelow(disk: Disk, folder: string): string[] {
  if (disk.folder(folder).real !== folder || !disk.folder(folder).exists) return []
  return fs.readdirSync(disk.absolute(folder), { withFileTypes: true }).flatMap((entry) => {
    const file = `${folder}/${entry.name}`
    return entry.isDirectory() ? filesBelow(disk, file) : entry.isFile() ? [file] : []
  })
}

/** The list items that start the launcher, and nothing else. */
function registrationsIn(data: unknown, at: string[] = []): EntryRecord[] {
  if (isData(data))
    return Object.keys(data).flatMap((key) => registrationsIn(data[key], [...at, key]))
  const startsLauncher = (item: unknown): boolean =>
    isData(item) && Array.isArray(item.hooks)
      ? item.hooks.length > 0 && item.hooks.every(startsLauncher)
      : isData(item) && JSON.stringify(item).includes(`${HOOKS_FOLDER}/run.mjs`)
  const items: unknown[] = Array.isArray(data) ? data.filter(startsLauncher) : []
  return items.map((value) => ({ at, value, mode: 'item', ...UNKNOWN_OWNER }))
}

/** The launcher with its adapters and registrations, and the marked blocks. */
export function recogniseOutput(disk: Disk): Manifest {
  const found = emptyManifest()
  const launcher = filesBelow(disk, HOOKS_FOLDER)
  const folders = unique(CLIENT_PLACES.map(({ path }) => path.split('/')[0]!))
  const adapters = [...folders, '.openclaw']
    .flatMap((folder) =>
      launcher.length > 0 ? [`${folder}/plugins`, `${folder}/extensions/${ADAPTER_NAME}`] : [],
    )
    .flatMap((folder) => filesBelow(disk, folder))
    .filter(
      (file) =>
        file.includes(`/${ADAPTER_NAME}/`) ||
        (file.includes(ADAPTER_NAME) && disk.read(file).includes(BANNER_TEXT)),
    )
  for (const file of [...launcher, ...adapters]) {
    found.files.set(file, { hash: '', isMerged: true, ...UNKNOWN_OWNER })
  }

  for (const { path, kind, isInstructions } of CLIENT_PLACES) {
    const isPlace = isInstructions === true || (kind === 'hook' && launcher.length > 0)
    const file = isPlace ? disk.locateThroughLink(path.replace('*', 'agentmill')) : undefined
    if (!file || !disk.stat(file)?.isFile()) continue
    const text = disk
      .read(file)
      .toString()
      .replace(/^\uFEFF/, '')
    try {
      if (isInstructions) {
        const block = findBlock(text)
        const isAlone = block?.start === 0 && text.slice(block.end).trim() === ''
        if (block) found.shared.set(file, { format: 'markdown', ...(isAlone && { created: true }) })
        continue
      }
      const format = file.endsWith('.toml') ? 'toml' : 'json'
      const entries = registrationsIn(editorOf(file).parse(text))
      const containers = entries.flatMap(({ at }) => at.map((_, n) => ({ at: at.slice(0, n + 1) })))
      if (entries.length > 0) found.shared.set(file, { format, entries, containers })
    } catch (error) {
      // A file that does not parse is reported if the build has to edit it.
      if (!(error instanceof OutputError)) throw error
    }
  }
  return found
}
