import { isData, type Data } from '../../../model/data.ts'
import { degrade, type Job } from '../../job.ts'
import type { CloudAgent } from '../platform.ts'
import { allow, attribute, bedrockName, type Stack } from './stack.ts'

const MAX_TOPICS = 30
/** The classic tier's limit. The standard tier allows more, but sends requests across regions. */
const MAX_DEFINITION = 200
const REFUSAL = 'Sorry, I cannot help with that topic.'

/** The topics that a guardrail can deny, and those left for the instruction. */
export function splitTopics(job: Job<CloudAgent>) {
  const all = job.extension.constraints?.topic_restrictions ?? []
  const denied = all.filter((topic) => topic && topic.length <= MAX_DEFINITION).slice(0, MAX_TOPICS)
  const told = all.filter((topic) => !denied.includes(topic))
  if (told.length > 0) {
    const message = `A Bedrock guardrail holds ${MAX_TOPICS} topics of up to ${MAX_DEFINITION} characters. The others are only stated in the instruction.`
    degrade(job, ['constraints', 'topic_restrictions'], 'topics not enforced', message)
  }
  return { denied, told }
}

export function guardrail(
  job: Job,
  stack: Stack,
  name: string,
  topics: string[],
): Data | undefined {
  const { Resources } = job.overrides
  if (topics.length === 0 && !(isData(Resources) && Resources.Guardrail)) return undefined
  const used = new Set<string>()
  const TopicsConfig = topics.map((topic) => ({
    Name: bedrockName(topic, used),
    Definition: topic,
    Type: 'DENY',
  }))
  stack.Resources.Guardrail = {
    Type: 'AWS::Bedrock::Guardrail',
    Properties: {
      Name: name.slice(0, 50),
      BlockedInputMessaging: REFUSAL,
      BlockedOutputsMessaging: REFUSAL,
      TopicPolicyConfig: { TopicsConfig },
    },
  }
  stack.grants.push(allow(['bedrock:ApplyGuardrail'], attribute('Guardrail', 'GuardrailArn')))
  return { GuardrailIdentifier: attribute('Guardrail', 'GuardrailId'), GuardrailVersion: 'DRAFT' }
}
