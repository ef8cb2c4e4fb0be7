// What the other resources of a stack say about its agent.
import { dataInJson, dataOf, defined, mappingsIn, type Data } from '../../../model/data.ts'
import type { IrKnowledge, IrTrigger } from '../../../model/ir.ts'
import { toKebabCase } from '../../../model/names.ts'
import { resourcesOf, textIn } from './values.ts'

export function topicsOf(template: Data): string[] {
  return resourcesOf(template, 'Bedrock::Guardrail')
    .flatMap(([, { TopicPolicyConfig }]) => mappingsIn(dataOf(TopicPolicyConfig).TopicsConfig))
    .flatMap(({ Definition, Name }) => textIn(template, Definition ?? Name) ?? [])
}

function s3Paths(template: Data, base: string): string[] {
  return resourcesOf(template, 'Bedrock::DataSource')
    .filter(([, { KnowledgeBaseId }]) => dataOf(KnowledgeBaseId).Ref === base)
    .flatMap(([, { DataSourceConfiguration }]) => {
      const { BucketArn, InclusionPrefixes } = dataOf(
        dataOf(DataSourceConfiguration).S3Configuration,
      )
      const bucket = textIn(template, BucketArn)?.split(':::')[1]
      const prefix = Array.isArray(InclusionPrefixes) ? textIn(template, InclusionPrefixes[0]) : ''
      return bucket ? [`s3://${bucket}/${prefix ?? ''}`] : []
    })
}

export function knowledgeOf(template: Data, links: unknown): IrKnowledge[] {
  return mappingsIn(links).flatMap(({ KnowledgeBaseId, Description }): IrKnowledge[] => {
    const base = textIn(template, dataOf(KnowledgeBaseId).Ref) ?? ''
    const path = textIn(template, KnowledgeBaseId)
    const name = toKebabCase(base.replace(/KnowledgeBaseId$/, '') || (path ?? '')) || 'knowledge'
    const facts = { description: textIn(template, Description), load_mode: 'indexed' as const }
    const paths = s3Paths(template, base)
    // The files of the stack's own bucket travel as files.
    const isOwn = base === 'KnowledgeBase' && 'KnowledgeBucket' in dataOf(template.Resources)
    if (paths.length === 0 && !isOwn)
      return [defined({ name, kind: 'vector_store', path, ...facts })]
    return paths.map((each) =>
      defined({ name: toKebabCase(each), kind: 's3', path: each, ...facts }),
    )
  })
}

function timing(expression: string): Partial<IrTrigger> | undefined {
  const rate = /^rate\((\d+) (m|h|d)\w+\)$/.exec(expression)
  if (rate) return { every: `${rate[1]}${rate[2]}` }
  const fields = /^cron\((.+) \*\)$/.exec(expression)?.[1]?.split(/\s+/)
  if (fields?.length !== 5) return undefined
  // EventBridge counts weekdays from 1, and has `a/n` for "every n from a".
  fields[4] = fields[4]!.replace(/(?<![#/\d])\d/g, (day) => String(Number(day) - 1))
  const ends = [59, 23, 31, 12, 6]
  const standard = fields.map((field, index) =>
    field
      .replace('?', '*')
      .replace(/^0\//, '*/')
      .replace(/^(\d+)\//, `$1-${ends[index]}/`),
  )
  return { cron_expr: standard.join(' ') }
}

/** Only schedules that hand over a message are the agent's. A stack may have others. */
export function triggersOf(template: Data): IrTrigger[] {
  return resourcesOf(template, 'Scheduler::Schedule').flatMap(([, schedule]) => {
    const input = dataInJson(textIn(template, dataOf(schedule.Target).Input))
    const message = textIn(template, input.message ?? input.inputText ?? input.InputText)
    const when = timing(textIn(template, schedule.ScheduleExpression) ?? '')
    if (!when || message === undefined) return []
    return defined<IrTrigger>({
      kind: 'cron',
      id: textIn(template, input.id ?? schedule.Name),
      ...when,
      message,
      session_target: (['main', 'thread'] as const).find((each) => each === input.session),
      enabled: schedule.State === 'DISABLED' ? false : undefined,
    })
  })
}
