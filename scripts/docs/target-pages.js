// A page for each target, from its doc comment and its formats.
import { TARGETS } from '../../packages/core/src/platforms/index.ts'
import { TARGET_ALIASES } from '../../packages/core/src/platforms/names.ts'
import { bullets, code, codes } from './markdown.js'
import { commentOf, EVIDENCE, nameOf, pageOf, runOf } from './target-facts.js'
import * as sections from './target-sections.js'

const sentences = (...parts) => parts.flat().filter(Boolean).join(' ')

function introduction(target) {
  const { id, family, verified, retired, notice, title, cloud, plugin, archive } = target
  const { summary, evidence, see } = commentOf(target)
  const { version } = runOf(target)
  const aliases = Object.keys(TARGET_ALIASES).filter((alias) => TARGET_ALIASES[alias] === id)
  const related = TARGETS.filter((other) => other.family === family && other.id !== id)
  return [
    sentences(summary, retired && `${title} ${retired}.`),
    notice && `> ${notice}`,
    `\`\`\`text\nnpx agentmill build --target ${id}\n\`\`\``,
    bullets([
      sentences(
        `**Evidence:** ${EVIDENCE[verified]}${version ? `, version ${version}` : ''}.`,
        evidence,
      ),
      aliases.length > 0 && `**Alias:** ${codes(aliases)}`,
      related.length > 0 &&
        `**Related targets:** ${related.map((other) => `[${code(other.id)}](${other.id}.md)`).join(', ')}`,
      cloud && '**See also:** [Cloud targets](../cloud.md)',
      (plugin || archive) && '**See also:** [Publishing formats](../plugins.md)',
      see.length > 0 && `**Format reference:** ${see.map((url) => `<${url}>`).join(', ')}`,
    ]),
  ]
}

function setup(target) {
  const { hooks, mcp, permissions, user } = target
  return [
    bullets([
      ...commentOf(target).setup,
      hooks?.approval && `For hooks to run, ${hooks.approval}.`,
      user?.approval &&
        !hooks?.approval?.includes(user.approval) &&
        `For hooks from \`--global\` to run, ${user.approval}.`,
      permissions?.needsTrust && "A project's permission rules apply only in a trusted folder.",
      mcp?.byHand && `The client does not read ${code(mcp.path)}. ${mcp.byHand}`,
    ]),
  ]
}

const notes = (target) => [bullets(commentOf(target).note)]

const limits = (target) => [
  bullets([
    ...commentOf(target).limit,
    target.autoApprovingCommand &&
      `Schedules and \`agentmill team run\` do not use this client, because ${code(target.autoApprovingCommand)} approves every tool call.`,
  ]),
]

const CLIENT_SECTIONS = {
  Setup: setup,
  Files: sections.files,
  'Supported kinds': sections.kinds,
  Behavior: notes,
  'Known limits': limits,
  'Use as a source': sections.sources,
  'Tool names': sections.tools,
  Placeholders: sections.placeholders,
  'Size limits': sections.sizes,
  Hooks: sections.hooks,
  'MCP servers': sections.servers,
  'Permissions and enforcement': sections.permissions,
  Overrides: sections.overrides,
}

/** Cloud and archive targets have no formats but that of a skill. */
const OTHER_SECTIONS = {
  Deployment: setup,
  Output: notes,
  'Known limits': limits,
  'Size limits': sections.sizes,
  'Use as a source': sections.sources,
  Overrides: sections.overrides,
}

function page(target) {
  const parts = target.cloud || target.archive ? OTHER_SECTIONS : CLIENT_SECTIONS
  const body = Object.entries(parts).flatMap(([heading, section]) => {
    const blocks = section(target).filter(Boolean)
    return blocks.length > 0 ? [`## ${heading}`, ...blocks] : []
  })
  return [`# ${nameOf(target)}`, ...introduction(target), ...body]
    .filter(Boolean)
    .join('\n\n')
    .replace(/(?<=[Tt]he )launcher\b/, '[launcher](../../glossary.md)')
}

export const pages = Object.fromEntries(
  TARGETS.map((target) => [pageOf(target.id), () => page(target)]),
)
