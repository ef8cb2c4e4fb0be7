import fs from 'node:fs'
import path from 'node:path'

/** Why `root` cannot be the root, if it cannot. */
export function rootProblem(root: string): string | undefined {
  const stats = statOf(root)
  if (stats?.isDirectory()) return undefined
  const fault = stats ? 'is a file' : 'does not exist'
  return `The root "${root}" ${fault}. Set "root" to the folder that holds your sources.`
}

/** Why `outDir` cannot take the output, if it cannot. */
export function outDirProblem(root: string, outDir: string): string | undefined {
  const folder = path.resolve(root, outDir)
  const advice = 'Give the output a folder of its own, such as "dist-agents".'
  const stats = statOf(folder)
  if (!stats) return undefined
  if (!stats.isDirectory()) return `"outDir" cannot be "${outDir}", which is a file. ${advice}`
  // Real paths see through links, and through letter case where the disk ignores it.
  const real = fs.realpathSync.native
  if (!contains(folder, root) && !contains(real(folder), real(root))) return undefined
  return `"outDir" cannot be "${outDir}", which is the root or a folder above it. ${advice}`
}

function contains(parent: string, child: string): boolean {
  const way = path.relative(parent, child)
  return way.split(path.sep)[0] !== '..' && !path.isAbsolute(way)
}

function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false })
  } catch {
    // A path through a file, or a loop of links, leads nowhere either.
    return undefined
  }
}
