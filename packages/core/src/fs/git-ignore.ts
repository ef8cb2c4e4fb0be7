// Git's ignore rules, read from their files. Git itself is never run.
import path from 'node:path'
import type { Ignore, Options } from 'ignore'
import type { Config, Extended } from '../types/options.ts'
import { lazyModule, memoized, once } from '../utils/memo.ts'
import { childOf, foldersAbove, parentOf, relativePath } from '../utils/paths.ts'
import { belowExtended, extendedAt, isInstalled } from './extended.ts'
import { snapshot } from './snapshot.ts'

const createRules = lazyModule<(options: Options) => Ignore>('ignore')

/** The nearest folder that has `name`, from the absolute `folder` upwards. */
export function nearestWith(name: string, folder: string): string | undefined {
  if (snapshot().exists(path.join(folder, name))) return folder
  return path.dirname(folder) === folder ? undefined : nearestWith(name, path.dirname(folder))
}

/** `read` gives the text of a file, or none. It and the result take paths relative to `root`. */
export function gitIgnoreTest(root: string, read: (file: string) => string) {
  function testBelow(top: string) {
    const fromRoot = (file: string) =>
      top === root ? file : relativePath(root, path.join(top, file))
    const rulesIn = memoized((folder: string) => {
      const files = [...(folder ? [] : ['.git/info/exclude']), childOf(folder, '.gitignore')]
      const text = files.map((file) => read(fromRoot(file))).join('\n')
      // The same on every system, whatever Git's `core.ignorecase` is.
      return text.trim()
        ? createRules()({ ignorecase: false, allowRelativePaths: true }).add(text)
        : undefined
    })
    const isIgnoredFolder = memoized((folder: string): boolean => test(folder, true))
    function test(file: string, isFolder: boolean): boolean {
      if (file === '') return false
      if (isIgnoredFolder(parentOf(file))) return true
      for (const folder of foldersAbove(file)) {
        const below = file.slice(folder ? folder.length + 1 : 0) + (isFolder ? '/' : '')
        const { ignored, unignored } = rulesIn(folder)?.test(below) ?? {}
        if (ignored || unignored) return ignored === true
      }
      return false
    }
    return test
  }

  const rules = once(() => {
    const top = nearestWith('.git', root) ?? root
    const [prefix, test] = [relativePath(top, root), testBelow(top)]
    // A project that the repository around it ignores is no part of that repository.
    return test(prefix, true) ? { prefix: '', test: testBelow(root) } : { prefix, test }
  })
  return (file: string, isFolder = false): boolean =>
    file !== '' &&
    file.split('/')[0] !== '..' &&
    rules().test(childOf(rules().prefix, file), isFolder)
}

/** The same for a project. A linked package has its own rules; all of an installed one was published. */
export function projectIgnoreTest(config: Config, read: (file: string) => string) {
  const inProject = gitIgnoreTest(config.root, read)
  const inPackage = memoized(({ folder }: Extended) =>
    gitIgnoreTest(folder, (file) => read(path.resolve(folder, file))),
  )
  return (file: string, isFolder = false): boolean => {
    const extended = extendedAt(config, file)
    if (!extended) return inProject(file, isFolder)
    return !isInstalled(extended) && inPackage(extended)(belowExtended(extended, file), isFolder)
  }
}
