// Makes an installation pass the project's formatter. No one layout suits every config, so the
// formatter is told to skip what is wholly ours. Our entries in the user's JSON follow its style.
import type { Ignore, Options } from 'ignore'
import { STATE } from '../output/disk.ts'
import { isInstallable } from '../platforms/index.ts'
import type { Output, Owner, SharedOutput } from '../types/artifact.ts'
import type { Disk } from '../types/disk.ts'
import type { Config } from '../types/options.ts'
import { compareText, dataOf, groupBy } from '../utils/data.ts'
import { joinOwners } from '../utils/definitions.ts'
import { lazyModule, memoized } from '../utils/memo.ts'
import { childOf, foldersAbove, isOutside } from '../utils/paths.ts'
import { tryParseJson } from '../utils/text.ts'
import { detectFormatters, PRETTIER_IGNORE, type Formatters } from './detect.ts'

const createRules = lazyModule<(options: Options) => Ignore>('ignore')

const FORMATTED =
  /\.(?:mdx?|markdown|json[c5]?|ya?ml|toml|[cm]?[jt]sx?|s?css|less|html?|svg|vue|svelte|astro|graphql|gql|hbs)$/i

/** A file, or with a final `/` a folder, that holds nothing of the user's. */
interface Generated extends Owner {
  path: string
}

export function withFormatters(outputs: Output[], config: Config, disk: Disk): Output[] {
  const isInstalled = ({ targets }: Owner) => targets.every(isInstallable)
  const installed = config.install ? outputs.filter(isInstalled) : []
  if (installed.length === 0) return outputs
  const formatters = detectFormatters((name) => disk.text(name))
  const { prettier, oxfmt, biome, layoutOf } = formatters
  if (!layoutOf) return outputs

  const ofAll = { targets: joinOwners(installed).targets, sources: [] }
  const folders = [STATE, ...(installed.length < outputs.length ? [config.outDir] : [])]
  const generated = [
    ...folders.map((folder) => ({ ...ofAll, path: `${folder}/` })),
    ...generatedPaths(installed, disk),
  ].filter(({ path }) => !isOutside(path))
  return [
    ...outputs.map((output) => (isInstalled(output) ? inStyle(output, formatters) : output)),
    ...(prettier || oxfmt ? ignoreFile(generated, disk) : []),
    ...(biome ? [biomeOverride(generated, formatters, disk)] : []),
  ]
}

function inStyle(output: Output, { prettier, oxfmt, layoutOf }: Formatters): Output {
  if (!('share' in output) || output.path.startsWith(`${STATE}/`)) return output
  const { share, path } = output
  if (share.format === 'json' || (share.format === 'toml' && oxfmt))
    return { ...output, share: { ...share, layout: layoutOf!(path) } }
  if (share.format !== 'markdown' || !(prettier || oxfmt)) return output
  const hasProse = share.sections.some(({ text }) => !/^@[\w./-]+$/.test(text.trim()))
  return hasProse ? { ...output, share: { ...share, skipsFormatter: true } } : output
}

/**
 * Whole folders where possible, so that the list stays the same when a source is added, and two
 * branches do not conflict in it.
 */
function generatedPaths(outputs: Output[], disk: Disk): Generated[] {
  // A link that Git ignores must not make the list differ from that of another checkout.
  const locate = (path: string) => {
    const real = disk.realPath(path)
    return real !== path && disk.isIgnored(path) ? path : real
  }
  const located = outputs.map((output) => ({ ...output, path: locate(output.path) }))
  const ours = new Set(located.filter((output) => 'content' in output).map(({ path }) => path))
  const shared = new Set(located.filter((output) => 'share' in output).map(({ path }) => path))
  const hasUsersFile = memoized((folder: string): boolean =>
    disk.list(folder).some(({ name, type, isLink }) => {
      const path = childOf(folder, name)
      // A personal file must not make the list differ from that of another checkout.
      if (isLink || ours.has(path) || disk.isIgnored(path, type === 'folder')) return false
      if (type === 'folder') return hasUsersFile(path)
      return FORMATTED.test(name) && !(shared.has(path) && !disk.text(path)?.trim())
    }),
  )
  // A client's own folder, such as .github, is too likely to gain a file of the user's.
  const isBelowClientFolder = (folder: string) => /(?:^|\/)\.[^/]+\/./.test(folder)
  const widest = (file: string) =>
    foldersAbove(file).findLast((folder) => isBelowClientFolder(folder) && !hasUsersFile(folder))

  const files = located.filter(
    ({ path }) => ours.has(path) && FORMATTED.test(path) && !path.startsWith(`${STATE}/`),
  )
  const groups = groupBy(files, ({ path }) => {
    const folder = widest(path)
    return folder === undefined ? path : `${folder}/`
  })
  return [...groups]
    .map(([path, members]) => {
      // A folder for all the sources of a kind belongs to none of them.
      const isCommon = /(?:^|\/)\.[^/]+\/[^/]+\/$/.test(path)
      return { path, ...joinOwners(members), ...(isCommon && { sources: [] }) }
    })
    .sort((a, b) => compareText(a.path, b.path))
}

/** oxfmt reads Prettier's file too. What the user has listed there is not repeated. */
function ignoreFile(generated: Generated[], disk: Disk): SharedOutput[] {
  const rules = createRules()({ ignorecase: false }).add(disk.text(PRETTIER_IGNORE) ?? '')
  const sections = generated
    .filter(({ path }) => !rules.ignores(path))
    .map(({ path, ...owner }) => ({ ...owner, text: `/${path.replace(/[\\*?[\]]/g, '\\$&')}` }))
  if (sections.length === 0) return []
  const share = { format: 'ignore' as const, sections }
  return [{ path: PRETTIER_IGNORE, ...ownerOfAll(sections), share }]
}

/** An override, because `files.includes` changes its meaning with the user's other patterns. */
function biomeOverride(generated: Generated[], { biome, layoutOf }: Formatters, disk: Disk) {
  const { path, isVersion1 } = biome!
  const globs = generated.map((each) =>
    each.path.replace(/[\\*?[\]{}!]/g, '\\$&').replace(/\/$/, '/**'),
  )
  const off = { enabled: false }
  const tools = { formatter: off, linter: off }
  // A tool that is turned on for one language stays on unless that language's switch is set too.
  const own = dataOf(tryParseJson(disk.text(path) ?? ''))
  const languages = Object.keys(own).flatMap((language) => {
    const on = ['formatter', 'linter', 'assist'].filter(
      (tool) => dataOf(dataOf(own[language])[tool]).enabled === true,
    )
    return on.length > 0 ? [[language, Object.fromEntries(on.map((tool) => [tool, off]))]] : []
  })
  const value = {
    ...(isVersion1
      ? { include: globs, ...tools, organizeImports: off }
      : { includes: globs, ...tools, assist: off }),
    ...(Object.fromEntries(languages) as object),
  }
  const owner = ownerOfAll(generated)
  const entries = [{ ...owner, at: ['overrides'], value, mode: 'item' as const }]
  return { path, ...owner, share: { format: 'json' as const, entries, layout: layoutOf!(path) } }
}

/** With no source, it is in the scope of every run. */
function ownerOfAll(owners: Owner[]): Owner {
  return { targets: joinOwners(owners).targets, sources: [] }
}
