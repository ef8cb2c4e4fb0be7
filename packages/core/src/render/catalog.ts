// The names that definitions are called by, their aliases, and lookups from one definition to another.
import { addOnce } from '../fs/readers.ts'
import { currentSlice, currentTrace, EDITABLE_KINDS, packageKey } from '../fs/trace.ts'
import type { Skill } from '../kinds/skill.ts'
import { DEFAULT_DIALECT } from '../platforms/names.ts'
import type { Definition } from '../types/definition.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import type { Format } from '../types/format.ts'
import type { Catalog, Job, RenderContext } from '../types/job.ts'
import { KINDS } from '../types/kind.ts'
import type { Target } from '../types/platform.ts'
import { defined, groupBy, unique } from '../utils/data.ts'
import { scopeOf, SKILL_LIMITS } from '../utils/definitions.ts'
import { hashedId } from '../utils/names.ts'
import { childOf } from '../utils/paths.ts'
import { degrade, isMeantFor } from './job.ts'

/** Codex and Copilot reject a longer skill name. */
const MAX_LENGTH = SKILL_LIMITS.name
/** Claude Code keeps this skill folder for itself. */
const RESERVED = ['synced']

function shorten(name: string): string {
  if (name.length <= MAX_LENGTH) return name
  const characters = Array.from(name)
  if (characters.length <= MAX_LENGTH) return name
  return hashedId(
    characters
      .slice(0, MAX_LENGTH - 7)
      .join('')
      .replace(/-$/, ''),
    name,
  )
}

const PRECEDENCE = unique(['skill', 'command', ...KINDS])

/**
 * Skills, commands and whatever becomes a skill share one set of names in most clients. Skills
 * keep theirs first, then commands; the rest add their kind. A name is the same on all targets,
 * and each subfolder has names of its own.
 */
function invocationNames(definitions: Definition[]): Map<Definition, string> {
  const names = new Map<Definition, string>()
  const taken = new Set<string>()
  const claim = (definition: Definition, name: string) => {
    const key = childOf(scopeOf(definition), name)
    if (taken.has(key) || RESERVED.includes(name)) return false
    taken.add(key)
    names.set(definition, name)
    return true
  }
  const byKind = groupBy(definitions, ({ kind }): string => kind)
  const ranked = PRECEDENCE.flatMap((kind) => byKind.get(kind) ?? [])
  for (const definition of ranked.filter((item) => !claim(item, shorten(item.id)))) {
    const name = `${definition.id}-${definition.kind}`
    let attempt = 1
    while (!claim(definition, shorten(attempt === 1 ? name : `${name}-${attempt}`))) attempt++
  }
  return names
}

export function reportRenamed(job: Job, name: string) {
  const { id, kind } = job.definition
  if (name === id) return
  const why = id.length > MAX_LENGTH ? `has over ${MAX_LENGTH} characters` : 'is taken there'
  const message = `This ${kind} is called "${name}" in ${job.target.title}, because "${id}" ${why}. Rename it to choose its name yourself.`
  // Users type the names of skills and commands. The model finds the others by their description.
  degrade(job, ['id'], 'renamed', message, ['skill', 'command'].includes(kind) ? 'warning' : 'info')
}

/** Reports a built-in name. It is not renamed, because mentions in prose would be missed. */
export function reportReserved(job: Job, format: Format, name: string, what: 'agent' | 'command') {
  const reserved = format.reservedNames?.find(({ names }) => names.includes(name))
  if (!reserved) return
  const message = `${job.target.title} has a built-in ${what} "${name}", and ${reserved.effect}. Rename this ${job.definition.kind} to have both.`
  degrade(job, ['id'], `name of a built-in ${what}`, message, reserved.severity)
}

function hasCommand({ commands, skills }: Target, name: string): boolean {
  const reserved = skills.reservedNames?.flatMap(({ names }) => names) ?? []
  return [...(commands?.builtIn ?? []), ...reserved].includes(name)
}

export function catalogOf(definitions: Definition[]): Catalog {
  const names = invocationNames(definitions)
  const agents = new Map(
    definitions
      .filter((each) => each.kind === 'agent')
      // One of the whole project comes last, and so wins.
      .sort((a, b) => scopeOf(b).length - scopeOf(a).length)
      .map((each) => [each.id, each]),
  )
  const souls = groupBy(
    definitions.filter((each) => each.kind === 'soul'),
    ({ targetAgent }) => targetAgent,
  )
  const policies = definitions.filter((each) => each.kind === 'permissions')
  return {
    nameOf: (definition) => names.get(definition)!,
    agent: (id) => agents.get(id),
    agentsIn: (home) => [...agents.values()].filter((agent) => agent.package === home),
    ofKind: <K extends Definition['kind']>(kind: K) =>
      definitions.filter((each): each is Definition & { kind: K } => each.kind === kind),
    soulsOf: (id) => souls.get(id) ?? [],
    policiesFor: (id, family, predecessor) =>
      policies
        .filter((each) => isMeantFor(each, { id, family, predecessor }))
        .map(({ allow, ask, deny }) => ({ allow, ask, deny })),
  }
}

/** Wraps each catalog function, to record which other definitions `viewer` depends on. */
export function tracedCatalog(
  catalog: Required<Omit<Catalog, 'spell'>>,
  spell: Catalog['spell'],
  viewer: Definition,
) {
  const [trace, slice, from] = [currentTrace(), currentSlice(), viewer.origin.path]
  function seen<T extends Definition | undefined>(definition: T): T {
    if (trace && definition) addOnce(trace.viewers, definition.origin.path, from)
    return definition
  }
  return {
    spell,
    nameOf: (definition) => catalog.nameOf(definition),
    soulsOf: (id) => catalog.soulsOf(id),
    policiesFor: (...target) => catalog.policiesFor(...target),
    servers: () => catalog.servers(),
    linkedFolders: (scope) => catalog.linkedFolders(scope),
    agent(id) {
      slice?.ask(id, from)
      return seen(catalog.agent(id))
    },
    agentsIn(home) {
      slice?.ask(packageKey(home), from)
      return catalog.agentsIn(home).map(seen)
    },
    ofKind(kind) {
      if (trace && EDITABLE_KINDS.includes(kind)) trace.needsAll = true
      return catalog.ofKind(kind)
    },
  } satisfies Catalog & Record<keyof Catalog, unknown>
}

const shortName = ({ id, namespace }: Skill) => id.replace(new RegExp(`^.*?\\b${namespace}-`), '')

/** It names the file too, since a model cannot load a skill that is for the user only. */
function pointerTo(skill: Skill, name: string): Skill {
  return defined({
    kind: 'skill',
    id: shortName(skill),
    description: `Short name for ${name}.`,
    body: `Follow the skill \`${name}\`, with any arguments given here. Its instructions are in \`../${name}/SKILL.md\`, relative to this file.\n`,
    dialect: DEFAULT_DIALECT,
    modelInvocable: false,
    disallowedTools: skill.disallowedTools,
    platforms: skill.platforms,
    origin: { ...skill.origin, document: undefined },
  })
}

/** The skills to add. An alias yields to every other use of its name. */
export function aliasesOf(
  contexts: RenderContext[],
  definitions: Definition[],
  diagnostics: Diagnostic[],
): Skill[] {
  if (!contexts[0]?.config.aliases) return []
  const names = invocationNames(definitions)
  const holders = new Map([...names].map(([definition, name]) => [name, definition]))
  const skills = definitions.filter(
    (each): each is Skill =>
      each.kind === 'skill' &&
      each.namespace !== undefined &&
      !each.origin.inPlace &&
      each.userInvocable !== false,
  )
  const byShortName = groupBy(skills, shortName)

  function conflict(skill: Skill, alias: Skill): string | undefined {
    const holder =
      holders.get(alias.id) ?? byShortName.get(alias.id)!.find((each) => each !== skill)
    if (holder) return `${holder.origin.path} has that name too`
    const client = contexts.find(({ target }) => hasCommand(target, alias.id))
    if (client) return `${client.target.title} has a command of that name`
    const isUsable = invocationNames([alias]).get(alias) === alias.id
    return isUsable ? undefined : 'that name is reserved or too long'
  }

  return skills.flatMap((skill) => {
    const alias = pointerTo(skill, names.get(skill)!)
    const reason = conflict(skill, alias)
    if (!reason) return [alias]
    for (const { target } of contexts.filter((context) => isMeantFor(skill, context.target))) {
      diagnostics.push({
        severity: 'info',
        code: 'degraded',
        message: `"${skill.id}" gets no alias "${alias.id}": ${reason}.`,
        path: skill.origin.path,
        ...skill.origin.locate(['namespace']),
        target: target.id,
        topic: 'alias omitted',
      })
    }
    return []
  })
}
