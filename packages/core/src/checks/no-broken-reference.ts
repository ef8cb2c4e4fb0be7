import { posix } from 'node:path'
import type { Check, ProjectIndex } from '../model/check.ts'
import { codeFinder } from '../model/code-ranges.ts'
import { isData, type DataPath } from '../model/data.ts'
import type { Finding } from '../model/document.ts'
import type { Agent, Team } from '../model/extension.ts'
import { didYouMean, nearest } from '../model/names.ts'
import type { Source } from '../model/source.ts'
import { fieldRange, respell, wordRange } from './ranges.ts'

const LINK = /\]\(<?([^\s()<>]+)>?(?: "[^"\n]*")?\)/g
/** A path to a file or folder; not an address, a placeholder, or the user's `.tool/` folder. */
const LOCAL_PATH =
  /^(?![a-z][\w+.-]*:|[/#~@]|\.\w+\/|www\.|path\/to\/)(?=.*(?:\.[a-z]\w*|\/)$)[^{}$*[\]]+$/i
const COPILOT_MODES = ['agent', 'ask', 'edit', 'plan']

function unknownName(
  source: Source,
  field: DataPath,
  name: string,
  known: string[],
  problem: string,
) {
  const range = wordRange(source, field, name)
  const suggestions = respell(source.document, range, name, nearest(name, known))
  return { range, message: `${problem}${didYouMean(name, known)}`, suggestions }
}

function missingAgent(source: Source, project: ProjectIndex, field: DataPath, name: string) {
  if (project.find('agent', name.replace(/^[\w-]+:/, '')).length > 0) return []
  const problem = `No agent is called "${name}". Add agents/${name}.md, or correct the name.`
  return [unknownName(source, field, name, project.names('agent'), problem)]
}

function inTeam(source: Source, team: Team, project: ProjectIndex): Finding[] {
  const members = team.members.map(({ agent }) => agent)
  const strangers = (team.handoffs ?? []).flatMap((handoff, index) =>
    (['from', 'to'] as const)
      .filter((end) => !members.includes(handoff[end]))
      .map((end) => {
        const problem = `"${handoff[end]}" is not a member of this team. Add it to "agents", or correct the name.`
        return unknownName(source, ['handoffs', index, end], handoff[end], members, problem)
      }),
  )
  const missing = members.flatMap((name, index) =>
    name === '*' ? [] : missingAgent(source, project, ['members', index, 'agent'], name),
  )
  return [...missing, ...strangers]
}

function inAgent(source: Source, agent: Agent, project: ProjectIndex): Finding[] {
  const handoffs: unknown[] = Array.isArray(agent.native?.handoffs) ? agent.native.handoffs : []
  const toNobody = handoffs.flatMap((handoff, index) => {
    const name = isData(handoff) ? handoff.agent : undefined
    // Copilot also takes a display name here, which the index does not hold.
    if (typeof name !== 'string' || !/^[a-z0-9-]+$/.test(name) || COPILOT_MODES.includes(name))
      return []
    return missingAgent(source, project, ['native', 'handoffs', index, 'agent'], name)
  })
  // A skill may be installed from elsewhere, so only a near miss is surely wrong.
  const misspelt = (agent.skills ?? [])
    .filter(
      (name) => project.find('skill', name).length === 0 && nearest(name, project.names('skill')),
    )
    .map((name) =>
      unknownName(
        source,
        ['skills'],
        name,
        project.names('skill'),
        `No skill is called "${name}".`,
      ),
    )
  return [...toNobody, ...misspelt]
}

function decoded(target: string): string {
  try {
    return decodeURIComponent(target)
  } catch {
    return target
  }
}

/** Only a definition with a folder of its own says what its links are relative to. */
function deadLinks(source: Source, folder: string, project: ProjectIndex): Finding[] {
  const { body } = source.document
  const codeAt = codeFinder(body)
  return [...body.matchAll(LINK)].flatMap((match) => {
    const target = match[1]!.replace(/[#?].*/, '')
    if (!LOCAL_PATH.test(target) || codeAt(match.index)) return []
    const file = decoded(target)
    if (project.exists(posix.join(folder, file)) || project.exists(file)) return []
    const { start } = fieldRange(source, ['body', match.index + match[0].indexOf(target)])
    const message = `${file} does not exist. Add the file, or correct the link.`
    return [{ range: { start, end: start + target.length }, message }]
  })
}

function missingFiles(source: Source, project: ProjectIndex): Finding[] {
  const { attachments = [] } = source.withFiles?.((path) => project.exists(path)) ?? source
  return attachments.flatMap(({ paths, as, field }) => {
    if (!field || paths.some((path) => project.exists(path))) return []
    const message = `${paths[0]} does not exist. Add the file, or correct the path.`
    return [{ range: wordRange(source, field, posix.basename(as)), message }]
  })
}

export const noBrokenReference: Check = {
  name: 'no-broken-reference',
  description: 'Disallow references to agents, scripts and files that do not exist',
  severity: 'warning',
  recommended: 'warn',
  suggests: true,
  run(source, { project }) {
    const { extension, placement } = source
    if (!extension) return []
    const hasLinks = placement.folder !== undefined
    return [
      ...(extension.kind === 'team' ? inTeam(source, extension, project) : []),
      ...(extension.kind === 'agent' ? inAgent(source, extension, project) : []),
      ...(hasLinks ? deadLinks(source, placement.folder!, project) : []),
      ...missingFiles(source, project),
    ]
  },
}
