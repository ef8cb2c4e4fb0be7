// A plugin's manifest: the client's own as typed, or else the keys that it shares with the source's.
import { guideTo, type Package } from '../../kinds/package.ts'
import { DEFAULT_PLUGIN_TARGET } from '../../platforms/names.ts'
import type { PackageFile } from '../../types/definition.ts'
import type { Data } from '../../types/document.ts'
import type { Format } from '../../types/format.ts'
import type { Job, RenderContext } from '../../types/job.ts'
import type { Target } from '../../types/platform.ts'
import { dataOf, defined, filled, pickKeys, unique } from '../../utils/data.ts'
import { isCalled, matchTrees, parentOf } from '../../utils/paths.ts'
import { checkOverrides, finalFields, offer } from '../format.ts'
import { drop, isOwnDialect, take } from '../job.ts'
import { accepts, shapeOf } from '../keys.ts'
import { nativeField, waiveFields } from '../leftovers.ts'

const PATH_LISTS = ['agents', 'commands', 'skills', 'rules'] as const

/** What these name or hold is translated into the client's default files. */
const PART_KEYS = ['hooks', 'mcpServers', 'contextFileName']
export const MEMBER_KEYS: string[] = [...PATH_LISTS, ...PART_KEYS]

/** Keys that steer the build, and that no client reads. */
const BUILD_KEYS = [
  ...['overrides', 'requires', 'core', 'autoInstall', 'memory', 'configSchema', 'defaultConfig'],
  ...['domain', 'entry', 'includes', 'files'],
]

export function knownKeys({ keys }: Format): string[] {
  return ['name', ...Object.keys(keys), ...MEMBER_KEYS, ...BUILD_KEYS]
}

/** `core` has chosen what to build, and the rest is in the package's skill. */
function takeUsedElsewhere(job: Job<Package>) {
  const { deployment = {} } = job.definition
  if (guideTo(job.definition)) take(job, 'domain')
  for (const field of ['memory', 'configSchema', 'defaultConfig'] as const) take(job, field)
  if (deployment.pathTemplate ?? deployment.pathOverrides) return
  if (!take(job, 'deployment')?.autoInstall) return
  const message = 'A marketplace cannot install a plugin unasked, so "autoInstall" is left out.'
  drop(job, ['deployment', 'autoInstall'], 'autoInstall omitted', message, 'info')
}

/** `repository` means the same in every vendor's manifest, and the model has no field for it. */
function repositoryOf(job: Job<Package>, format: Format): unknown {
  const repository = job.definition.native?.repository
  if (!accepts(format, 'repository', repository)) return undefined
  job.carried.add(nativeField('repository'))
  return repository
}

/** The source's own keys, in its order. A value that the client would reject gives way to ours. */
function withTyped(job: Job<Package>, format: Format, generated: Data, typed: Data): Data {
  const kept = Object.entries(typed).flatMap(([key, value]) => {
    const isOurs = key === 'name' || Object.hasOwn(job.overrides, key)
    const isValid =
      key === 'author'
        ? typeof dataOf(value).name === 'string'
        : !shapeOf(format, key) || accepts(format, key, value)
    if (isOurs || !isValid) return key in generated ? [[key, generated[key]]] : []
    job.carried.add(nativeField(key))
    return BUILD_KEYS.includes(key) ? [] : [[key, value]]
  })
  const own = Object.fromEntries(kept) as Data
  return { ...own, ...generated, ...own }
}

/** `typed` is the client's own manifest. `isOwn`: its hooks and servers stay where it says. */
export function manifestFields(
  job: Job<Package>,
  needs: string[] = [],
  typed?: Data,
  isOwn = false,
) {
  const format = job.target.plugin!.manifest
  takeUsedElsewhere(job)
  for (const key of [...MEMBER_KEYS, ...BUILD_KEYS, '$schema']) job.carried.add(nativeField(key))
  checkOverrides(job, format)
  const author = format.keys.author && take(job, 'author')
  // The reader keeps an author's email address and URL here.
  const contact = job.definition.overrides?.[DEFAULT_PLUGIN_TARGET]?.author
  const generated = defined(
    finalFields(job, format, {
      name: job.definition.id,
      displayName: offer(job, format, 'displayName', 'title'),
      version: offer(job, format, 'version', 'version'),
      description: take(job, 'description') || undefined,
      author: author && { name: author, ...dataOf(contact) },
      homepage: offer(job, format, 'homepage', 'homepage'),
      repository: repositoryOf(job, format),
      license: offer(job, format, 'license', 'license'),
      keywords: offer(job, format, 'keywords', 'keywords'),
      dependencies: format.keys.dependencies && filled(needs),
    }),
  )
  // Its entry in the marketplace stays its manifest.
  if (isOwn && !typed) waiveFields(job)
  const fields = typed && isOwnDialect(job) ? withTyped(job, format, generated, typed) : generated
  const translated = isOwn ? [] : [...PART_KEYS, ...(format.memberKeys ?? [])]
  return pickKeys(fields, (key) => !translated.includes(key))
}

/** What the `marketplace` option says. Only the plugin of the loose sources, which is ours, has more. */
export function defaultFields(
  { config, target }: RenderContext,
  id: string,
  isLoose: boolean,
): Data {
  const { name = 'agents', owner, version, description } = config.marketplace
  const author = owner ?? (isLoose ? name : undefined)
  return {
    version: version ?? (isLoose ? '0.1.0' : undefined),
    description: isLoose ? (description ?? `The ${id} plugin.`) : undefined,
    author: target.plugin!.manifest.keys.author && author && { name: author },
  }
}

function holds(list: string[]): (path: string) => boolean {
  const matches = matchTrees(
    list.map((it) => it.replace(/^\.(?:\/|$)|\/$/g, '').toLowerCase() || '**'),
  )
  return (path) => matches(path.toLowerCase())
}

/** Whether the client loads a page because one of the manifest's lists leads to it. */
export function listedIn(fields: Data): (path: string) => boolean {
  const under = (...lists: unknown[]) => holds(lists.flat().filter((it) => typeof it === 'string'))
  const inSkills = under(fields.skills)
  const inOthers = under(fields.agents, fields.commands, fields.rules)
  return (path) => (isCalled(path, 'SKILL.md') ? inSkills : inOthers)(path)
}

/** Keeps the manifest's lists of paths true where members were left out, moved or added. */
export function withMemberPaths(
  target: Target,
  fields: Data,
  built: string[],
  shipped: PackageFile[],
) {
  const result = { ...fields }
  for (const key of PATH_LISTS) {
    const typed = [fields[key] ?? []].flat()
    if (typed.length === 0 || !typed.every((each) => typeof each === 'string')) continue
    const all = [...built, ...shipped.map(({ path }) => path)]
    const kept = typed.filter((path) => all.some(holds([path])))
    const folder = key === 'skills' ? target.skills.folders[0] : target[key]?.folder
    const isListed = holds(kept)
    const unlisted = built
      .filter((path) => folder && path.startsWith(`${folder}/`) && !isListed(path))
      .filter((path) => key !== 'skills' || path.endsWith('/SKILL.md'))
      .map((path) => `./${key === 'skills' ? parentOf(parentOf(path)) : path}`)
    // Where the list adds to the default folder, what lies there needs no mention.
    const added = target.plugin!.manifest.addsTo?.includes(key) ? [] : unique(unlisted)
    if (kept.length < typed.length || added.length > 0) result[key] = filled([...kept, ...added])
  }
  return result
}
