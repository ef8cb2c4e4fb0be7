import type { Diagnostic } from '../model/diagnostic.ts'
import type { Package } from '../model/extension.ts'
import { toKebabCase } from '../model/names.ts'
import { foldersAbove, nameOf, packageKindAt } from '../model/paths.ts'

/** A package's manifest, with the folder that it covers. */
export interface Manifest {
  folder: string
  extension: Package
}

/** Tells which package holds a path. Each package gets an id of its own. */
export function indexPackages(manifests: Manifest[], diagnostics: Diagnostic[]) {
  const byFolder = new Map<string, Package>()
  const byId = new Map<string, Package>()

  function add(folder: string, written: Package): Package {
    const { origin } = written
    const namesake = byId.get(written.id)
    let { id } = written
    if (namesake) id = toKebabCase(folder) || id
    for (let copy = 2; byId.has(id); copy++) id = `${written.id}-${copy}`
    if (namesake) {
      const message = `${namesake.origin.path} is also a package called "${written.id}", so this one is built as "${id}". Rename one of them.`
      const place = { path: origin.path, ...origin.locate(['id']) }
      diagnostics.push({ severity: 'warning', code: 'no-duplicate-id', message, ...place })
    }
    const extension = { ...written, id }
    byFolder.set(folder, extension)
    byId.set(id, extension)
    return extension
  }

  const declared = manifests.flatMap(({ folder, extension }) => {
    const first = byFolder.get(folder)
    if (!first) return [add(folder, extension)]
    const message = `Skipped: ${first.origin.path} already describes this package.`
    const { path } = extension.origin
    diagnostics.push({ severity: 'info', code: 'not-a-definition', message, path })
    return []
  })

  function packageOf(path: string): Package | undefined {
    // A package without a manifest has its folder for a source.
    if (byFolder.has(path)) return byFolder.get(path)
    // The folder right above a file is its kind's or its own, even under `plugins/`.
    for (const [depth, folder] of foldersAbove(path).entries()) {
      const known = byFolder.get(folder)
      if (known) return known
      const implied = depth > 0 && impliedPackage(folder)
      if (implied) return add(folder, implied)
    }
    return undefined
  }

  return {
    declared,
    packageOf,
    all: () => [...byFolder].map(([folder, manifest]) => ({ folder, manifest })),
  }
}

/** A manifest is optional in `plugins/<name>/` and its likes. */
function impliedPackage(folder: string): Package | undefined {
  const kind = packageKindAt(folder)
  const id = toKebabCase(nameOf(folder))
  if (!kind || !id) return undefined
  const origin = { path: folder, locate: () => ({ line: 1, column: 1 }) }
  return { kind, id, description: '', body: '', platform: 'claude', origin }
}
