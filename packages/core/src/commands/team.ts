// `agentmill team list` and `info`: describes the teams, without rendering.
import { attempt } from '../fs/tree.ts'
import { membersOf, type Team } from '../kinds/team.ts'
import { manifestIn } from '../output/recovery.ts'
import { NEUTRAL_DIALECT } from '../platforms/names.ts'
import { catalogOf } from '../render/catalog.ts'
import { contextsOf } from '../render/index.ts'
import { startJob } from '../render/job.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import { compareText, defined, unique } from '../utils/data.ts'
import { loadKind, whyNotFound, type OfKind, type Refusal } from './definitions.ts'

export interface TeamInfo extends Pick<
  Team,
  | 'description'
  | 'package'
  | 'dispatch'
  | 'handoffs'
  | 'useCases'
  | 'phases'
  | 'maxContextAgents'
  | 'overlapResolution'
> {
  slug: string
  name: string
  path: string
  /** `path` is the agent's source, and is absent if there is no such agent. */
  members: (Team['members'][number] & { path?: string })[]
  /** The targets that it is installed for in this project. */
  targets: string[]
}

function describeTeams({ config, project, definitions }: OfKind<Team>): TeamInfo[] {
  const [context] = contextsOf({ ...config, targets: [NEUTRAL_DIALECT], install: true })
  const catalog = catalogOf(project.definitions)
  // A build reports a manifest that cannot be read.
  const files = attempt(() => manifestIn(config.root).files)
  return definitions.map((team) => {
    const { id, title = id, description, dispatch, handoffs, useCases, phases, origin } = team
    const members = membersOf({ ...startJob(context!, team), catalog }).map((member) =>
      defined({ ...member, path: catalog.agent(member.agent)?.origin.path }),
    )
    const records = [...(files?.values() ?? [])].filter((it) => it.sources.includes(origin.path))
    return defined({
      ...{ slug: id, name: title, description, path: origin.path, package: team.package },
      ...{ dispatch, members, handoffs, useCases, phases },
      maxContextAgents: team.maxContextAgents,
      overlapResolution: team.overlapResolution,
      targets: unique(records.flatMap(({ targets }) => targets)).sort(compareText),
    })
  })
}

/** All teams and the errors of the broken ones, or the one with this slug. */
export function listTeams(request: {
  root?: string
  slug?: string
}): Refusal | { root: string; teams: TeamInfo[]; diagnostics: Diagnostic[] } {
  const { slug } = request
  const all = loadKind<Team>('team', request)
  if (!('config' in all)) return all
  const { root } = all.config
  const teams = describeTeams(all).filter((team) => team.slug === (slug ?? team.slug))
  if (slug === undefined)
    return { root, teams, diagnostics: all.broken.flatMap(({ errors }) => errors) }
  return teams.length > 0 ? { root, teams, diagnostics: [] } : whyNotFound(all, slug)
}
