// Chooses the fewest skill folders that reach every platform that needs a skill.
import { unique } from '../../model/data.ts'
import type { Platform } from '../platform.ts'

/** In a project, this is where the sources are. */
const SOURCE_FOLDER = 'skills'

export interface Audience {
  needing: Platform[]
  /** Must not see it if any other folder will do: they have the agent itself, or are excluded. */
  barred: Platform[]
}

/** Folders that must hold the same text, because one client reads several of them. */
export interface FolderGroup {
  folders: string[]
  readers: Platform[]
}

function reads(platform: Platform, folder: string): boolean {
  return platform.skill.folders.includes(folder)
}

function sightings(platforms: Platform[], folders: string[]): number {
  return platforms.flatMap((platform) => folders.filter((folder) => reads(platform, folder))).length
}

/** Every set of folders that reaches all, built by serving the first platform not yet reached. */
function covers(needing: Platform[], chosen: string[] = []): string[][] {
  const next = needing.find((platform) => sightings([platform], chosen) === 0)
  if (!next) return [chosen]
  return next.skill.folders
    .filter((folder) => folder !== SOURCE_FOLDER)
    .flatMap((folder) => covers(needing, [...chosen, folder]))
}

/** Lower is better, earlier entries deciding. */
function cost(folders: string[], { needing, barred }: Audience): number[] {
  const preference = (platform: Platform) =>
    platform.skill.folders.findIndex((folder) => folders.includes(folder))
  return [
    barred.filter((platform) => sightings([platform], folders) > 0).length,
    folders.length,
    needing.reduce((sum, platform) => sum + preference(platform), 0),
    sightings(needing, folders),
  ]
}

function cheapest(audience: Audience): string[] {
  const options = covers(audience.needing).map((folders) => ({
    folders,
    cost: cost(folders, audience),
  }))
  const compare = (a: number[], b: number[]) =>
    a.map((value, index) => value - b[index]!).find(Boolean) ?? 0
  return options.sort((a, b) => compare(a.cost, b.cost))[0]!.folders
}

function group(folders: string[], needing: Platform[]): FolderGroup[] {
  let groups: FolderGroup[] = []
  for (const folder of folders) {
    const readers = needing.filter((platform) => reads(platform, folder))
    const linked = groups.filter((other) =>
      other.readers.some((reader) => readers.includes(reader)),
    )
    const joined = {
      folders: [...linked.flatMap((other) => other.folders), folder],
      readers: unique([...linked.flatMap((other) => other.readers), ...readers]),
    }
    groups = [...groups.filter((other) => !linked.includes(other)), joined]
  }
  return groups
}

const known = new Map<string, FolderGroup[]>()

export function chooseFolders(audience: Audience): FolderGroup[] {
  const { needing, barred } = audience
  const key = [needing, barred].map((list) => list.map(({ id }) => id).join()).join('/')
  let groups = known.get(key)
  if (!groups) known.set(key, (groups = group(cheapest(audience), needing)))
  return groups
}
