import type { Hook } from '../../model/extension.ts'
import { addHook, hookFolder } from '../hooks/index.ts'
import { movePaths } from '../hooks/paths.ts'
import { canBlockOn } from '../hooks/spec.ts'
import { addAssets, report, take, type Job } from '../job.ts'
import { waiveFields } from '../leftovers.ts'
import { adaptClaudeHooks } from './claude-hooks.ts'

export function adaptHook(job: Job<Hook>): undefined {
  if (job.extension.claudeHooks) {
    adaptClaudeHooks(job)
    return
  }
  const { id, files = [] } = job.extension
  const folder = hookFolder(id)
  const event = take(job, 'event')!
  const paths = files.map(({ path }) => path)
  const isAdded = addHook(job, {
    id,
    event,
    command: movePaths(take(job, 'command')!, paths, folder),
    description: take(job, 'description') || undefined,
    filter: take(job, 'filter'),
    priority: take(job, 'priority'),
    timeout: take(job, 'timeout'),
    canBlock: take(job, 'canBlock'),
    canModify: take(job, 'canModify'),
  })
  if (isAdded) {
    addAssets(job, folder)
    return
  }
  const isGuard = canBlockOn(event) && job.extension.canBlock !== false
  report(job, {
    code: isGuard ? 'widened-access' : 'dropped-field',
    field: ['event'],
    topic: 'hook omitted',
    message: `${job.platform.title} has no ${event} hooks, so this one is left out${isGuard ? ' and guards nothing there' : ''}.`,
  })
  waiveFields(job)
}
