import type { Data } from '../../../model/data.ts'
import type { Asset } from '../../../model/extension.ts'
import { filesOfKnowledge } from '../../../model/knowledge.ts'
import { textIn } from '../../../model/text.ts'
import { parameter, storeResource } from '../../../model/vertex.ts'
import { report, take, type Job } from '../../job.ts'
import type { CloudAgent } from '../platform.ts'
import { reportFilledIn } from './deploy.ts'

const SEARCHABLE = /\.(?:md|txt|html?|pdf|docx|pptx|xlsx)$/i
const STORE_NAME = /^projects\/.+\/dataStores\/[^/]+$/

/** The files for the agent's own data store, and a tool for each source that lies elsewhere. */
export function knowledgeOf(job: Job<CloudAgent>) {
  const files = take(job, 'files') ?? []
  const stores = new Map<string, Data>()
  const inlined = new Set<Asset>()
  for (const [index, entry] of (take(job, 'knowledge') ?? []).entries()) {
    const { name, description, path = '', load_mode } = entry
    const degrade = (topic: string, message: string) =>
      report(job, { code: 'degraded', field: ['knowledge', index], topic, message })
    const local = filesOfKnowledge(entry, files)
    const texts =
      load_mode === 'always' ? local.map(({ content }) => textIn(content)?.trimEnd()) : []
    if (texts.length > 0 && !texts.includes(undefined)) {
      job.notes.push([`## ${name}`, description, ...texts].filter(Boolean).join('\n\n'))
      for (const file of local) inlined.add(file)
      continue
    }
    if (load_mode === 'always')
      degrade(
        'knowledge not always loaded',
        `"${name}" is searched when needed: only text in the project can join the instruction.`,
      )
    if (local.length === 0) reportFilledIn(job, ['knowledge', index], [name, description])
    if (local.length > 0) {
      if (description) job.notes.push(`The knowledge files hold ${name}: ${description}`)
    } else if (STORE_NAME.test(path) || /^@@\w+@@$/.test(path)) {
      stores.set(name, storeResource(name, description, path))
    } else {
      const store = parameter(`${name}_DATA_STORE`)
      stores.set(name, storeResource(name, description, store))
      degrade(
        'knowledge needs a data store',
        `"${path || name}" is not in the bundle. Import it into a data store, and export that store's resource name as ${store.slice(2, -2)} when you deploy.`,
      )
    }
  }
  const shipped = files.filter((file) => !inlined.has(file))
  const unread = shipped.filter(({ path }) => !SEARCHABLE.test(path)).map(({ path }) => path)
  if (unread.length > 0) {
    const message = `A data store searches documents and runs nothing, so the agent may have no use of ${unread.join(', ')}.`
    report(job, { code: 'degraded', field: ['files'], topic: 'files not searchable', message })
  }
  return { stores, files: shipped }
}
