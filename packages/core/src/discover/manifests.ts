// A full manifest is known by its content, and takes the Markdown file beside it as its body.
import type { Kind } from '../model/extension.ts'
import { childOf, nameOf, parentOf } from '../model/paths.ts'
import type { Placement } from '../model/source.ts'

export interface ManifestLayout {
  /** What a file claims to be, if it exists and is a full manifest. */
  manifestAt?: (path: string) => { kind?: Kind } | undefined
  exists?: (path: string) => boolean
}

const FOLDER_MANIFEST = 'manifest.json'
const DATA_ENDING = /\.(?:json|ya?ml)$/i

function bodyOf(path: string, kind: Kind | undefined, { exists }: ManifestLayout) {
  if (kind === 'framework' || kind === 'addon') return undefined
  const folder = parentOf(path)
  const names = [nameOf(path).replace(DATA_ENDING, '.md')]
  if (nameOf(path) === FOLDER_MANIFEST) {
    names.push(`${kind?.toUpperCase()}.md`, `${nameOf(folder)}.md`)
  }
  return names.map((name) => childOf(folder, name)).find((body) => exists?.(body))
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
export function manifestsBeside(path: string): string[] {
  if (!path.endsWith('.md')) return []
  return [
    ...['json', 'yaml', 'yml'].map((ending) => path.replace(/md$/, ending)),
    childOf(parentOf(path), FOLDER_MANIFEST),
  ]
}
