import path from 'node:path'
import type { Options } from '../../core/src/index.ts'

/** The plugin's `root` starts at the bundler's. */
export function configFolderOf(hostRoot: string, { root }: Options = {}): string {
  return path.resolve(hostRoot, typeof root === 'string' ? root : '.')
}

export function withRoot(hostRoot: string, options: Options): Options {
  // A value of another type goes on to the core, which reports it.
  const isValid = options.root === undefined || typeof options.root === 'string'
  return isValid ? { ...options, root: configFolderOf(hostRoot, options) } : options
}
