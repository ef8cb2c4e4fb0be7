// Turns a compilation into what the inspector shows.
import path from 'node:path'
import type { Compilation } from '../compile.ts'
import { decodeText } from '../model/text.ts'
import { cellsOf, platformOf } from './cells.ts'
import { measureContext, parseHeader, type Built } from './context.ts'
import { createTextStore, asText } from './texts.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import { KINDS, sourcePaths, type Extension, type Project } from '../model/extension.ts'
import type { InspectedTarget, InspectedTeam } from '../model/inspection.ts'
import type { Inspection } from '../model/inspection.ts'
import { memoized } from '../model/lazy.ts'
import type { Config } from '../model/options.ts'
import { readBounded } from '../model/source-size.ts'
import { toArtifacts } from '../output/index.ts'

function targetsOf(config: Config, built: Built): InspectedTarget[] {
  return [...config.targets, ...config.customTargets.map(({ id }) => id)].map((id) => {
    const platform = platformOf(id)
    const prefix =
      config.install && platform && !platform.bundleOnly ? '' : `${config.outDir}/${id}/`
    if (!platform || platform.adapt) return { id, prefix }
    const tree = { platform, config, prefix, peers: [platform] }
    return { id, prefix, context: measureContext(tree, built) }
  })
}

function extensionsByPath(project?: Project): Map<string, Extension> {
  const manifests = project?.packages.flatMap(({ manifest }) => manifest ?? []) ?? []
  return new Map(
    [...manifests, ...(project?.extensions ?? [])].flatMap((extension) =>
      sourcePaths(extension).map((source) => [source, extension] as const),
    ),
  )
}

function teamsOf(extensions: Extension[], shown: Set<string>): InspectedTeam[] {
  const agents = extensions.filter(({ kind }) => kind === 'agent')
  const sourceOf = new Map(agents.map(({ id, origin }) => [id, origin.path]))
  return extensions.flatMap((team) => {
    if (team.kind !== 'team' || !shown.has(team.origin.path)) return []
    // An AIOX bundle may say `*`.
    const everyone = agents.filter((agent) => agent.package === team.package)
    const members = team.members
      .flatMap((member) =>
        member.agent === '*' ? everyone.map(({ id }) => ({ agent: id })) : member,
      )
      .map((member) => ({ ...member, source: sourceOf.get(member.agent) }))
    const { origin, id, title = id, description, dispatch, handoffs = [] } = team
    return { source: origin.path, title, description, dispatch, members, handoffs }
  })
}

function readSource(root: string, source: string): string | undefined {
  try {
    return decodeText(readBounded(path.resolve(root, source)))
  } catch {
    // The build has reported it, or the next one will find it gone.
    return undefined
  }
}

/** A report is passed around, and must not depend on where the project is. */
function withoutRoot(diagnostic: Diagnostic, root: string): Diagnostic {
  if (root === path.dirname(root)) return diagnostic
  const [first = '', ...rest] = diagnostic.message.split(root)
  const message = rest.reduce(
    (before, after) => before + (/[\w.-]$/.test(before) ? root : '.') + after,
    first,
  )
  return { ...diagnostic, message }
}

export function inspect(compilation: Compilation): Inspection {
  const { root, config, project, rendered, failed } = compilation
  const diagnostics = compilation.diagnostics.map((each) => withoutRoot(each, root))
  const shown = new Set(compilation.sources.map(({ path }) => path))
  // A narrowed run also renders the sources that were built before.
  const artifacts = toArtifacts(
    rendered.filter(
      ({ sources }) => sources.length === 0 || sources.some((each) => shown.has(each)),
    ),
  )
  const extensionAt = extensionsByPath(project)
  const outputAt = new Map(rendered.map((output) => [output.path, output]))
  const built = { artifacts, outputAt, extensionAt, headerFields: memoized(parseHeader) }
  const targets = config ? targetsOf(config, built) : []

  const { add, texts, passages } = createTextStore()
  // A skill's assets are the same bytes for every target.
  const addAsset = memoized((content: Uint8Array) => {
    const text = asText(content)
    return text === undefined ? undefined : add(text)
  })
  const sourceTexts = compilation.sources.map((source) => {
    const text = readSource(root, source.path)
    return text === undefined ? undefined : add(text)
  })
  const files = artifacts.map(({ path, content }) => ({
    path,
    bytes: Buffer.byteLength(content),
    text: typeof content === 'string' ? add(content) : addAsset(content),
  }))

  const { about, cellOf } = cellsOf(built, diagnostics)
  const sources = compilation.sources.map(({ path, kind, id }, index) => ({
    path,
    kind,
    id,
    text: sourceTexts[index],
    diagnostics: about(path),
    cells: targets.map((target) => cellOf(path, target.id)),
  }))
  sources.sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind))
  const teams = teamsOf(project?.extensions ?? [], shown)
  return { failed, targets, sources, files, teams, diagnostics, texts, passages }
}
