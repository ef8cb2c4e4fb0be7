// `agentmill team run`: picks a client, checks that the team is installed for it as the sources
// have it, and plans the headless command. The CLI runs it.
import fs from 'node:fs'
import path from 'node:path'
import type { Compilation } from '../compiler.ts'
import { checkFolder } from '../output/check.ts'
import { parseDocument } from '../parse/document.ts'
import { TARGETS } from '../platforms/index.ts'
import { TARGET_ALIASES } from '../platforms/names.ts'
import { code, paragraphs } from '../render/markdown.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import type { Headless, Target } from '../types/platform.ts'
import { dataOf, unique } from '../utils/data.ts'
import { nameOf } from '../utils/paths.ts'
import { decodeText, someOf } from '../utils/text.ts'
import type { Refusal } from './definitions.ts'
import { listTeams, type TeamInfo } from './team.ts'
import { unknownName } from './unknown-name.ts'
import { compileAsBuilt, linkResolver } from './why.ts'

interface TeamRequest {
  root?: string
  slug: string
  task: string
  /** Default: the first of the project's targets that has the team and is on the PATH. */
  target?: string
  isOnPath(program: string, root: string): boolean
}

interface TeamRun {
  /** The client's program and its arguments. It starts in `root`. */
  command: string[]
  root: string
  /** The client's name. */
  title: string
  /** Warnings. */
  diagnostics: Diagnostic[]
}

type Client = Target & { headless: Headless }

const BUILD = 'Run "agentmill build --install"'
/** The keys of a skill's frontmatter that change nothing about a run. */
const DESCRIPTIVE_KEYS = ['name', 'description', 'version', 'license', 'metadata']

const clients = () => TARGETS.filter((target): target is Client => target.headless !== false)
const programOf = ({ headless }: Client) => headless.command[0]!

function errorIn({ path }: TeamInfo, code: string, message: string): Diagnostic {
  return { severity: 'error', code, message, path }
}

function clientNamed(name: string): Client | string {
  const id = new Map<string, string>(Object.entries(TARGET_ALIASES)).get(name) ?? name
  const ids = clients().map((client) => client.id)
  const { title, autoApprovingCommand } = TARGETS.find((target) => target.id === id) ?? {}
  const reason = autoApprovingCommand
    ? `is not started, since "${autoApprovingCommand}" approves every tool call`
    : 'has no known headless mode'
  const problem = title
    ? `${title} ${reason}. Choose from ${ids.join(', ')}.`
    : unknownName('target', name, ids)
  return clients().find((client) => client.id === id) ?? problem
}

function chooseClient(
  team: TeamInfo,
  wanted: Client[],
  isOnPath: (program: string) => boolean,
): Client | Diagnostic {
  const { slug, targets } = team
  const installed = wanted.filter(({ id }) => targets.includes(id))
  if (installed.length === 0) {
    const forWhom = wanted.length === 1 ? wanted[0]!.title : 'a client with a headless mode'
    const ids = wanted.map(({ id }) => id).join(', ')
    const message =
      targets.length === 0
        ? `The team "${slug}" is not installed in this project. ${BUILD}.`
        : `The team "${slug}" is installed for ${targets.join(', ')}, but not for ${forWhom}. ${BUILD} with a target of these: ${ids}.`
    return errorIn(team, 'not-installed', message)
  }
  const names = installed.map((client) => `"${programOf(client)}" (${client.title})`).join(', ')
  const message = `No client for the team "${slug}" is on the PATH. Looked for ${names}.`
  return (
    installed.find((client) => isOnPath(programOf(client))) ?? errorIn(team, 'no-client', message)
  )
}

/** The client's outputs that a build would write, and those of them that are the team's or a member's. */
function outdatedFiles(compilation: Compilation, team: TeamInfo, client: Client) {
  const { root, rendered } = compilation
  const real = linkResolver(root)
  const differing = compilation
    .folders()
    .filter(({ base }) => base === '')
    .flatMap((folder) => checkFolder(folder).diagnostics)
    .flatMap(({ severity, path }) => (severity === 'error' && path ? real(path) : []))
  const stale = new Set(differing)
  // A check passes over an ignored file that this checkout has never built.
  const all = rendered
    .filter(({ targets }) => targets.includes(client.id))
    .filter((output) => stale.has(real(output.path)) || isMissing(root, output))
  const paths = [team.path, ...team.members.map((member) => member.path)]
  return { all, own: all.filter(({ sources }) => sources.some((each) => paths.includes(each))) }
}

/** Settings may be kept as `.jsonc`. */
function isMissing(root: string, output: { path: string }): boolean {
  return ['', 'c'].every((ending) => !fs.existsSync(path.join(root, output.path + ending)))
}

function planIn(compilation: Compilation, team: TeamInfo, client: Client, task: string) {
  const { root, rendered } = compilation
  const refuse = (code: string, message: string) => ({
    root,
    diagnostics: [errorIn(team, code, message)],
  })
  const files = rendered.filter(
    ({ sources, targets }) => sources.includes(team.path) && targets.includes(client.id),
  )
  const skill = files.find((file) => nameOf(file.path) === 'SKILL.md') ?? files[0]
  if (!skill) {
    const message = `The team "${team.slug}" is no longer built for ${client.title}. ${BUILD}.`
    return refuse('out-of-date', message)
  }
  const { all, own } = outdatedFiles(compilation, team, client)
  const listed = (outputs: typeof all) =>
    someOf(
      outputs.map((output) => output.path),
      1,
    )
  if (own.length > 0) {
    const message = `The installed team "${team.slug}" is out of date: ${listed(own)}. ${BUILD}.`
    return refuse('out-of-date', message)
  }

  const text = decodeText(fs.readFileSync(path.join(root, skill.path)))
  const { body, block } = parseDocument(skill.path, text)
  const diagnostics = compilation.diagnostics.filter(
    ({ severity, path, target = client.id }) =>
      severity === 'warning' && path === team.path && target === client.id,
  )
  const warn = (code: string, message: string) =>
    diagnostics.push({ ...errorIn(team, code, message), severity: 'warning' })
  if (all.length > 0)
    warn(
      'out-of-date',
      `Other output for ${client.title} is out of date: ${listed(all)}. ${BUILD}.`,
    )
  const keys = Object.keys(dataOf(block?.data)).filter((key) => !DESCRIPTIVE_KEYS.includes(key))
  if (keys.length > 0)
    warn('dropped-field', `This run gets the skill's text, but not its ${keys.join(', ')}.`)

  // Our own words come first, so no client takes the prompt for an option or a command. As the
  // arguments of `/name`, the task would pass through the client's templates.
  const prompt = paragraphs([
    `Follow these instructions, from ${code(skill.path)}, for the request at the end.`,
    body.trim(),
    '# The request',
  ])
  const command = [...client.headless.command, `${prompt.trimEnd()}\n\n${task}`]
  return { command, root, title: client.title, diagnostics }
}

export function planTeamRun(request: TeamRequest): TeamRun | Refusal {
  const named = request.target === undefined ? undefined : clientNamed(request.target)
  if (typeof named === 'string') return { problems: [named] }
  const listing = listTeams(request)
  if (!('teams' in listing)) return listing
  const { root } = listing
  const team = listing.teams[0]!

  const compilation = compileAsBuilt(root, { root: request.root })
  const order = unique([...(compilation.config?.targets ?? []), ...clients().map(({ id }) => id)])
  const wanted = named ? [named] : order.flatMap((id) => clients().filter((it) => it.id === id))
  const client = chooseClient(team, wanted, (program) => request.isOnPath(program, root))
  if ('severity' in client) return { root, diagnostics: [client] }
  if (!compilation.failed) return planIn(compilation, team, client, request.task)

  const errors = compilation.diagnostics.filter(({ severity }) => severity === 'error')
  const message = `The project does not build, so the installed team "${team.slug}" cannot be checked against its sources. ${BUILD}, and fix what it reports.`
  return { root, diagnostics: [...errors, errorIn(team, 'out-of-date', message)] }
}
