// A template that was read as a source goes back whole, since a stack holds more than an agent.
import { dataOf, isData, type Data } from '../../../model/data.ts'
import { withOverrides } from '../../format.ts'
import { report, take, type Job } from '../../job.ts'
import type { CloudAgent } from '../platform.ts'
import { inert } from './template.ts'

const SECTIONS = ['Parameters', 'Conditions', 'Resources', 'Outputs']

/** The reader leaves `null` for the properties that the model holds. */
export function keptTemplate(job: Job<CloudAgent>, texts: Data): Data {
  const { Template, ...overrides } = job.overrides
  const only = (isSection: boolean) =>
    Object.fromEntries(
      Object.entries(overrides).filter(([key]) => SECTIONS.includes(key) === isSection),
    )
  const template = structuredClone(Template) as Data
  const resources = Object.values(dataOf(template.Resources))
  const agent = resources
    .filter(isData)
    .find(({ Properties }) => isData(Properties) && Properties.Instruction === null)
  if (agent) {
    const properties = agent.Properties as Data
    for (const [key, text] of Object.entries(inert(job, texts)))
      if (properties[key] === null) properties[key] = text
    agent.Properties = withOverrides(properties, only(false))
  }
  for (const field of ['integrations', 'knowledge', 'triggers'] as const) take(job, field)
  report(job, {
    code: 'degraded',
    field: [],
    topic: 'template kept',
    message: `The template that was read is written back${agent ? ' with the current prompt and description' : ''}. To generate the model, tools, knowledge, topics and schedules anew, remove overrides.bedrock.Template.`,
    severity: 'info',
  })
  return withOverrides(template, only(true))
}
