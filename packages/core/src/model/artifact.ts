import { compareText, unique } from './data.ts'

/** Whose output something is, so that a narrowed run can leave the rest alone. */
export interface Provenance {
  targets: string[]
  /** Source files, relative to the root, with `/`. */
  sources: string[]
}

/** One of our values in a settings file. */
export interface Entry extends Provenance {
  /** Keys from the top of the file: `['mcpServers', 'docs']`. */
  at: string[]
  value: unknown
  /**
   * `set`: the value at these keys is ours. `item`: one item of the list there is ours.
   * `default`: set it only when absent, and accept whatever the user has there.
   */
  mode: 'set' | 'item' | 'default'
}

/** One source's passage in our marked block of an instruction file. */
export interface Section extends Provenance {
  text: string
}

/** Our part of a file that the user may write in too. */
export type Share =
  { format: 'json' | 'toml'; entries: Entry[] } | { format: 'markdown'; sections: Section[] }

/** What targets hand to the output layer. `path` is relative to the root, with `/`. */
export type Output = FileOutput | SharedOutput

export interface FileOutput extends Provenance {
  path: string
  content: string | Uint8Array
  executable?: boolean
}

export interface SharedOutput extends Provenance {
  path: string
  share: Share
}

/** A file of the build. For a shared file, `content` is what it holds when only we write in it. */
export type Artifact = FileOutput

export function joinOwners(owners: Provenance[]): Provenance {
  const join = (key: keyof Provenance) =>
    owners.length === 1 && owners[0]![key].length < 2
      ? owners[0]![key]
      : unique(owners.flatMap((owner) => owner[key])).sort(compareText)
  return { targets: join('targets'), sources: join('sources') }
}

export function isSameContent(a: FileOutput, b: FileOutput): boolean {
  return a.content === b.content || Buffer.from(a.content).equals(Buffer.from(b.content))
}
