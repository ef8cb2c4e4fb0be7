// Writes a plugin for each package, and the marketplace that lists them. See docs/reference/plugins.md.
import type { Project } from '../../types/definition.ts'
import type { Emitted, RenderContext } from '../../types/job.ts'
import { append } from '../../utils/data.ts'
import { loosePluginId } from '../../utils/definitions.ts'
import { childOf } from '../../utils/paths.ts'
import { jsonFile } from '../../utils/text.ts'
import { isMeantFor } from '../job.ts'
import { shippedServers } from '../mcp/tool-names.ts'
import { checkMarketplace, marketplaceOf, type Listing } from './marketplace.ts'
import { emitPlugin, fileIn } from './plugin.ts'

/** With several plugin targets, the `outDir` is a marketplace of each client too. */
function sharesRoot({ config, registry }: RenderContext): boolean {
  const ids = [...config.targets, ...(config.projectTargets ?? [])]
  return registry.filter(({ id, plugin }) => plugin?.marketplace && ids.includes(id)).length > 1
}

function emitMarketplace(listing: Listing, into: Emitted) {
  const { context, plugins, source } = listing
  const { target, config } = context
  const format = target.plugin!.marketplace
  if (!format || (plugins.length === 0 && !source?.entries.length)) return
  const owners = plugins.flatMap((plugin) => plugin.owners)
  const file = fileIn(context, format.path, owners)
  into.parts.push({ ...file, content: jsonFile(marketplaceOf(listing, '')) })
  append(into.diagnostics, checkMarketplace(listing))
  if (!sharesRoot(context)) return
  const path = childOf(config.outDir, format.path)
  into.parts.push({ ...file, path, content: jsonFile(marketplaceOf(listing, target.id)) })
}

export function emitPlugins(context: RenderContext, project: Project, into: Emitted) {
  const { destination, config, target } = context
  const { packages, marketplaces = [] } = project
  const loose = loosePluginId(project, config)
  const groups = packages
    .map((group) => {
      const members = group.members.filter((member) => isMeantFor(member, target))
      return { ...group, id: group.manifest?.id ?? loose, members }
    })
    .filter(({ manifest, members }) =>
      manifest ? isMeantFor(manifest, target) : members.length > 0,
    )
  const servers = groups.flatMap(({ id, members }) => shippedServers([context], members, id))
  const plugins = groups.map((group) => {
    const dir = `${destination.dir}/${target.plugin!.folder}/${group.id}`
    return emitPlugin({ ...context, destination: { ...destination, dir } }, group, into, servers)
  })
  const source = marketplaces.find(({ dialect }) => dialect === target.family) ?? marketplaces[0]
  emitMarketplace({ context, plugins, source }, into)
}
