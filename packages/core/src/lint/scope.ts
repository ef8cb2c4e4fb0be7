// Decides which files ESLint checks, and among which other definitions.
import { sniff, type Tree } from '../fs/tree.ts'
import { parseDocument } from '../parse/document.ts'
import { marketplacePlacement } from '../project/check-declared.ts'
import { classify, isSkillFile, KIND_FOLDERS } from '../project/classify.ts'
import { clientFolderOf } from '../project/client-files.ts'
import { isWorktrees } from '../project/discover.ts'
import { sourceFinder, type Candidate } from '../project/finder.ts'
import { manifestsIn } from '../project/layout.ts'
import type { SavedIndex } from '../project/lookup.ts'
import { readSource } from '../project/readers.ts'
import { isSignedAgent, manifestClaim } from '../read/signatures.ts'
import { ruleContext } from '../rules/context.ts'
import type { Document } from '../types/document.ts'
import type { RuleContext } from '../types/lint.ts'
import type { Config } from '../types/options.ts'
import type { Placement } from '../types/source.ts'
import { dataOf } from '../utils/data.ts'
import { memoized, once } from '../utils/memo.ts'
import { foldersAbove, nameOf, parentOf } from '../utils/paths.ts'

export interface Checked extends Candidate {
  /** Built, loaded by a client, or part of a package. Of a file that is `alone`, only its text tells. */
  reason: 'built' | 'loaded' | 'member' | 'alone'
  context: RuleContext
}

const TELLING_NAME = /\.(?:agent|prompt|instructions|soul)\.md$|\.mdc$|(?:^|\/)BEHAVIOR\.md$/
/** No site generator has these, as it may have `title`, `name` and `description`. */
const TELLING_KEYS = ['tools', 'allowed-tools', 'argument-hint', 'alwaysApply', 'applyTo', 'globs']

/** Whether a file that nothing declares or loads is a definition all the same. */
export function isPlainDefinition({ path, text, block }: Document, { kind }: Placement): boolean {
  if (kind === 'skill' && isSkillFile(nameOf(path))) return nameOf(path) === 'SKILL.md'
  // It may belong to a client whose dialect we do not know.
  if (/(?:^|\/)\.[^/.][^/]*\//.test(path)) return false
  if (!/\.mdc?$/i.test(path)) return isSignedAgent(text) || manifestClaim(text) !== undefined
  if (block?.place !== 'frontmatter') return false
  if (TELLING_NAME.test(path)) return true
  const keys = Object.keys(dataOf(block.data))
  if (keys.includes('title') || !keys.includes('description')) return false
  const isAgent = kind === 'agent' && keys.includes('name')
  return isAgent || TELLING_KEYS.some((key) => keys.includes(key))
}

export function lintScope(
  config: Config,
  tree: Tree,
  saved?: SavedIndex,
): (path: string) => Checked | undefined {
  const finder = sourceFinder(config, tree, [], true)
  const { layout } = finder
  const part = (options: Partial<Config>) => {
    const own = { ...config, include: undefined, kinds: {}, hasSrcDir: false, ...options }
    return { finder: sourceFinder(own, tree), context: ruleContext(own, tree) }
  }
  const built = once(() => ruleContext(config, tree, saved))
  const projectAt = memoized((srcDir: string) => part({ srcDir }))
  const clientAt = memoized((folder: string) => part({ include: [folder] }))

  // Web apps and browser extensions have a `manifest.json` too.
  const isPackage = memoized(
    (folder: string) =>
      layout.pluginAt(folder) !== undefined ||
      manifestsIn(tree, folder).some((path) => {
        const placement = classify(path, layout)
        if (placement?.kind !== 'addon' && placement?.kind !== 'framework') return false
        return readSource(parseDocument(path, sniff(tree, path)), placement) !== undefined
      }),
  )

  return memoized((path: string): Checked | undefined => {
    if (tree.isLeftOut(path) || foldersAbove(path).some(isWorktrees)) return undefined
    // An extended package's files are its author's to check and fix.
    if (tree.packageOf(path) !== undefined) return undefined
    const marketplace = marketplacePlacement(path)
    if (marketplace) return { path, placement: marketplace, reason: 'member', context: built() }
    const [source] = finder.built(path)
    if (source) return { ...source, reason: 'built', context: built() }

    const [loaded] = finder.loaded(path)
    if (loaded) {
      const [at = path] = loaded.placement.inPlace?.paths ?? []
      return { ...loaded, reason: 'loaded', context: clientAt(clientFolderOf(at) ?? at).context }
    }

    const placement = classify(path, layout)
    if (!placement) return undefined
    for (const folder of foldersAbove(path).filter(isPackage)) {
      const [member] = projectAt(folder).finder.built(path)
      if (member) return { ...member, reason: 'member', context: projectAt(folder).context }
    }
    // What it refers to by name lies in the folders beside its own.
    const home = foldersAbove(path).find((folder) => KIND_FOLDERS.includes(nameOf(folder))) ?? path
    return { path, placement, reason: 'alone', context: projectAt(parentOf(home)).context }
  })
}
