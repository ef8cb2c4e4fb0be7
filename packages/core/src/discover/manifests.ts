// A full manifest is known by its content, and takes the Markdown file beside it as its body.
import type { Kind } from '../model/extension.ts'
import { childOf, isCalled, nameOf, parentOf } from '../model/paths.ts'
import type { Placement } from '../model/source.ts'

export interface ManifestLayout {
  /** What a file claims to be, if it exists and is a full manifest. */
  manifestAt?: (path: string) => { kind?: Kind } | undefined
  /** The path of the file that has this name, in whatever letter case. */
  find?: (path: string) => string | undefined
}

const FOLDER_MANIFEST = 'manifest.json'
const DATA_ENDING = /\.(?:json|ya?ml)$/i

function bodyOf(path: string, kind: Kind | undefined, { find }: ManifestLayout) {
  if (kind === 'framework' || kind === 'addon') return undefined
  const folder = parentOf(path)
  const names = [nameOf(path).replace(DATA_ENDING, '.md')]
  if (isCalled(path, FOLDER_MANIFEST)) {
    names.push(`${kind?.toUpperCase()}.md`, `${nameOf(folder)}.md`)
  }
  return names.map((name) => find?.(childOf(folder, name))).find(Boolean)
}

/** `fallback` is the kind of the folder that holds it. */
export function placeManifest(
  path: string,
  fallback: Kind,
  hasOwnFolder: boolean,
  layout: ManifestLayout,
): Placement | undefined {
  const claim = DATA_ENDING.test(path) ? layout.manifestAt?.(path) : undefined
  if (!claim) return undefined
  const folder = hasOwnFolder ? parentOf(path) : undefined
  return {
    kind: claim.kind ?? fallback,
    name: folder === undefined ? nameOf(path).replace(DATA_ENDING, '') : nameOf(folder),
    folder,
    body: bodyOf(path, claim.kind, layout),
  }
}

/** The files that could have the Markdown at `path` as their body. */
export function manifestsBeside(path: string, { find }: ManifestLayout): string[] {
  if (!/\.md$/i.test(path)) return []
  return [
    ...['json', 'yaml', 'yml'].map((ending) => path.replace(/md$/i, ending)),
    childOf(parentOf(path), FOLDER_MANIFEST),
  ].flatMap((manifest) => find?.(manifest) ?? [])
}
