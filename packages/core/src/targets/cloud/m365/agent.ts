// The declarative agent: the main document of the package.
import { filled, mappingsIn, unique, type Data } from '../../../model/data.ts'
import type { Asset } from '../../../model/extension.ts'
import { EMBEDDED } from '../../../model/m365.ts'
import { withOverrides } from '../../format.ts'
import { isOwnDialect, take, type Job } from '../../job.ts'
import { instructionFor, OVERFLOW_FILE } from '../instruction.ts'
import type { CloudAgent } from '../platform.ts'
import { capabilitiesFor } from './capabilities.ts'
import { describeKnowledge, embed, embeddedPath } from './knowledge.ts'
import { pluginsFor } from './plugins.ts'
import { clipAndReport, leaveOut, literalInstruction, literalLine } from './text.ts'

const MAX_STARTERS = 12

function starters(job: Job<CloudAgent>): Data[] {
  const phrases = [...(job.extension.triggerPhrases ?? [])]
  for (const [index, trigger] of (take(job, 'triggers') ?? []).entries()) {
    const { kind, id, message, enabled } = trigger
    if (kind === 'manual' && enabled !== false) phrases.push(message ?? '')
    else {
      const what = `The ${kind} trigger${id ? ` "${id}"` : ''}`
      leaveOut(job, ['triggers', index], what, 'an agent there runs only when a user writes to it')
    }
  }
  const texts = unique(phrases.map((text) => literalLine(job, 'triggerPhrases', text))).filter(
    Boolean,
  )
  // Where they do not all fit, the instruction lists them too.
  if (texts.length <= MAX_STARTERS) take(job, 'triggerPhrases')
  else {
    const what = `Each conversation starter after the first ${MAX_STARTERS}`
    leaveOut(job, ['triggerPhrases'], what, 'an agent can have no more')
  }
  return texts.slice(0, MAX_STARTERS).map((text) => ({ text }))
}

/** With no action to call, the capabilities are all that it can do, so its limits hold. */
function withoutLimits(job: Job<CloudAgent>): Job<CloudAgent> {
  const { tools, disallowedTools, readOnly, canDelegate, ...extension } = job.extension
  return { ...job, extension }
}

export function declarativeAgent(
  job: Job<CloudAgent>,
  { title, description }: { title: string; description: string },
  files: Asset[],
) {
  const { manifest, documents, ...overrides } = job.overrides
  const { capabilities, others } = capabilitiesFor(job)
  // In a package that was read, the overrides state the actions in full.
  const plugins =
    overrides.actions !== undefined || isOwnDialect(job) ? [] : pluginsFor(job, others)
  const conversationStarters = starters(job)
  describeKnowledge(job, files)
  const isEnforced = plugins.length === 0 && !overrides.actions && !overrides.capabilities
  const limit = { max: 8000, past: 'rejects' } as const
  const { text, overflow } = instructionFor(isEnforced ? withoutLimits(job) : job, limit)
  const rest = overflow
    ? [{ path: embeddedPath(OVERFLOW_FILE), content: Buffer.from(overflow) }]
    : []
  const embedded = embed(job, rest, files)
  const generated = {
    $schema:
      'https://developer.microsoft.com/json-schemas/copilot/declarative-agent/v1.8/schema.json',
    version: 'v1.8',
    name: title,
    description: clipAndReport(job, 'description', description, 1000),
    instructions: literalInstruction(job, text),
    capabilities,
    conversation_starters: filled(conversationStarters),
    actions: filled(plugins.map(({ id, file }) => ({ id, file }))),
  }
  const agent = withOverrides(generated, overrides)
  // No override may cut the agent off from the rest of its instructions.
  const declared = mappingsIn(agent.capabilities)
  const knowledge = { name: EMBEDDED, files: embedded.map(({ path }) => ({ file: path })) }
  agent.capabilities = filled(
    embedded.length > 0
      ? [...declared.filter(({ name }) => name !== EMBEDDED), knowledge]
      : declared,
  )
  return { agent, plugins, embedded }
}
