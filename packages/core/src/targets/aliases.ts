// The option `aliases`: a namespaced skill can also be called by its short name.
import { defined, groupBy } from '../model/data.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import type { Extension, Skill } from '../model/extension.ts'
import { invocationNames } from './invocation-names.ts'
import { isMeantFor, type Tree } from './job.ts'

const shortName = ({ id, namespace }: Skill) => id.replace(new RegExp(`^.*?\\b${namespace}-`), '')

/** It names the file too, since a model cannot load a skill that is for the user only. */
function pointerTo(skill: Skill, name: string): Skill {
  return defined({
    kind: 'skill',
    id: shortName(skill),
    description: `Short name for ${name}.`,
    body: `Follow the skill \`${name}\`, with any arguments given here. Its instructions are in \`../${name}/SKILL.md\`, relative to this file.\n`,
    platform: 'claude',
    modelInvocable: false,
    disallowedTools: skill.disallowedTools,
    platforms: skill.platforms,
    origin: skill.origin,
  })
}

/** The skills to add. An alias yields to every other use of its name. */
export function aliasesOf(
  trees: Tree[],
  extensions: Extension[],
  diagnostics: Diagnostic[],
): Skill[] {
  if (!trees[0]?.config.aliases) return []
  const names = invocationNames(extensions)
  const holders = new Map([...names].map(([extension, name]) => [name, extension]))
  const skills = extensions.filter(
    (each): each is Skill =>
      each.kind === 'skill' && each.namespace !== undefined && each.userInvocable !== false,
  )
  const byShortName = groupBy(skills, shortName)

  function conflict(skill: Skill, alias: Skill): string | undefined {
    const rival = holders.get(alias.id) ?? byShortName.get(alias.id)!.find((each) => each !== skill)
    if (rival) return `${rival.origin.path} has that name too`
    const client = trees.find(({ platform }) => platform.command?.builtIn?.includes(alias.id))
    if (client) return `${client.platform.title} has a command of that name`
    const isUsable = invocationNames([alias]).get(alias) === alias.id
    return isUsable ? undefined : 'that name is reserved or too long'
  }

  return skills.flatMap((skill) => {
    const alias = pointerTo(skill, names.get(skill)!)
    const reason = conflict(skill, alias)
    if (!reason) return [alias]
    for (const { platform } of trees.filter((tree) => isMeantFor(skill, tree.platform))) {
      diagnostics.push({
        severity: 'info',
        code: 'degraded',
        message: `"${skill.id}" gets no alias "${alias.id}": ${reason}.`,
        path: skill.origin.path,
        ...skill.origin.locate(['namespace']),
        target: platform.id,
        topic: 'alias omitted',
      })
    }
    return []
  })
}
