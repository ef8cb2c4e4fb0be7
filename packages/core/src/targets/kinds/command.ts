import type { Command } from '../../model/extension.ts'
import { renderFile, settleFields, vetOverrides } from '../format.ts'
import { addFile, isOwnDialect, take, type Job } from '../job.ts'
import { count } from '../limits.ts'
import type { CommandFormat } from '../platform.ts'
import { findLiveText, renderBody } from '../prompt/body.ts'
import { composePrompt } from '../prompt/sections.ts'
import { oneLine } from '../syntax/markdown.ts'
import { invocationFields, stateRestrictions } from './invocation.ts'

function renderCommand(job: Job<Command>, format: CommandFormat): string {
  vetOverrides(job, format)
  const description = 'description' in format.keys ? oneLine(take(job, 'description')) : ''
  const fields = settleFields(job, format, {
    description: description || undefined,
    ...invocationFields(job, format),
  })
  // Where no key says so, only the user can start a command anyway.
  take(job, 'modelInvocable')
  if (job.overrides.tools !== undefined) take(job, 'tools')
  stateRestrictions(job, 'command')
  const prompt = composePrompt(job, renderBody(job, format.syntax), format.syntax.escape)
  return renderFile(job, format, fields, prompt)
}

/** Returns why the command must become a skill instead, completing "<Platform> …". */
export function tryCommand(job: Job<Command>, name: string): string | undefined {
  const format = job.platform.command
  if (!format) return 'has no command files'
  if (format.ownDialectOnly && !isOwnDialect(job)) return 'reads command files only in the editor'
  if (job.extension.files?.length) return 'keeps no other files with a command'
  const live = findLiveText(job, format.syntax)
  if (live && !isOwnDialect(job)) return `would expand the literal text "${live.text}" in a command`
  const content = renderCommand(job, format)
  if (format.maxLength !== undefined && content.length > format.maxLength) {
    return `takes ${count(format.maxLength)} characters in a command, and this has ${count(content.length)}`
  }
  addFile(job, format.path(name), content)
  return undefined
}
