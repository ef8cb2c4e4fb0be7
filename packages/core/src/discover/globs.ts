import type Picomatch from 'picomatch'
import { lazyModule } from '../model/lazy.ts'

const picomatch = lazyModule<typeof Picomatch>('picomatch')

export function matchFiles(globs: string[]): (path: string) => boolean {
  if (globs.length === 0) return () => false
  // An accent may be stored apart from its letter, in a name or in a glob.
  const matches = picomatch()(
    globs.map((glob) => glob.normalize()),
    { dot: true },
  )
  return (path) => matches(path.normalize())
}

/** Also matches whatever is inside a matching folder. */
export function matchTrees(globs: string[]): (path: string) => boolean {
  return matchFiles(globs.flatMap((glob) => [glob, `${glob}/**`]))
}

/** The folder to search for a glob; `undefined` for a plain path. */
export function globBase(pattern: string): string | undefined {
  const { isGlob, base } = picomatch().scan(pattern, { unescape: true })
  return isGlob ? base : undefined
}
