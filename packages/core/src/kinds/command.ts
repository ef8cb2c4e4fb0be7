// Commands: a command file where the client can run it as written, and otherwise a skill.
import { markdownReader } from '../read/definition.ts'
import { INVOCABLE, type Table } from '../read/fields.ts'
import * as value from '../read/values.ts'
import { reportRenamed, reportReserved } from '../render/catalog.ts'
import { renderFile } from '../render/file.ts'
import { checkOverrides, finalFields } from '../render/format.ts'
import { invocationFields, stateRestrictions } from '../render/invocation.ts'
import { carryIrFields } from '../render/ir-fields/index.ts'
import { addFile, isOwnDialect, markCarried, startJob, take } from '../render/job.ts'
import { oneLine } from '../render/markdown.ts'
import { commandPath, keptPath } from '../render/names/kept.ts'
import { findLiveText, renderBody } from '../render/prompt/body.ts'
import { composePrompt } from '../render/prompt/sections.ts'
import { parseBody } from '../render/prompt/tokens.ts'
import type { Invocable } from '../types/definition.ts'
import type { CommandFormat } from '../types/format.ts'
import type { Job, SkillRequest } from '../types/job.ts'
import type { InFolder } from '../types/platform.ts'
import type { KindModule } from '../types/source.ts'
import { toId } from '../utils/names.ts'
import { withThousands } from '../utils/text.ts'
import { newMarkdown } from './shared.ts'
import type { Task } from './task.ts'
import { PLUGIN_ROOT } from './mcp-server/connection.ts'

export interface Command extends Invocable {
  kind: 'command'
  /** The only tools that it may use, as in a Copilot prompt file. */
  tools?: string[]
  steps?: string[]
  successCriteria?: string[]
}

type CommandLike = (Command | Task) & Pick<Command, 'tools'>

const COMMAND = {
  ...INVOCABLE,
  steps: { type: value.sentences },
  successCriteria: { type: value.sentences },
} satisfies Table

const typedAs = (path: string, { names }: CommandFormat) =>
  path.replaceAll('/', names?.separator ?? '/')

function ownPath(job: Job, format: CommandFormat, name: string): string {
  const path = commandPath(job, format, name)
  return format.builtIn?.includes(path) ? `${name}-command` : path
}

function commandFile(job: Job<CommandLike>, format: InFolder<CommandFormat>, path: string): string {
  checkOverrides(job, format)
  const description = 'description' in format.keys ? oneLine(take(job, 'description')) : ''
  const fields = finalFields(job, format, {
    name: format.statesName && toId(path),
    description: description || undefined,
    ...invocationFields(job, format),
    ...format.fields?.(job),
  })
  // Where no key says so, only the user can start a command anyway.
  markCarried(job, 'modelInvocable')
  if (job.overrides.tools !== undefined) markCarried(job, 'tools')
  stateRestrictions(job, 'command')
  const name = typedAs(path, format)
  carryIrFields(job, { form: 'command', name, path: format.path(path), readers: [job.target] })
  const prompt = composePrompt(job, renderBody(job, format.syntax), format.syntax)
  return renderFile(job, format, fields, prompt)
}

/** Returns why the command must become a skill instead, completing "<Platform> …". */
function tryCommand(job: Job<CommandLike>, name: string): string | undefined {
  const format = job.target.commands
  if (!format) return 'has no command files'
  if (format.ownDialectOnly && !isOwnDialect(job)) return format.ownDialectOnly
  if (job.definition.files?.length) return 'keeps no other files with a command'
  const needsRoot = parseBody(job).tokens.some(
    ({ type, text }) =>
      type === 'plugin-folder' || (type === 'shell' && text.includes(PLUGIN_ROOT)),
  )
  if (needsRoot && job.target.plugin?.root.notInCommands)
    return 'cannot name its folder in a command'
  const live = findLiveText(job, format.syntax)
  if (live && !isOwnDialect(job)) return `would expand the literal text "${live.text}" in a command`
  const path = ownPath(job, format, name)
  const content = commandFile(job, format, path)
  if (!isOwnDialect(job) && job.liveText.length > 0) {
    return "would expand literal text from a command's fields"
  }
  if (format.maxLength !== undefined && content.length > format.maxLength) {
    return `takes ${withThousands(format.maxLength)} characters in a command, and this has ${withThousands(content.length)}`
  }
  if (!keptPath(job.definition, job.target)) reportRenamed(job, toId(path))
  reportReserved(job, format, path, 'command')
  addFile(job, format.path(path), content)
  return undefined
}

/** What the user types after the slash. `job` is for this alone, since it may try the file out. */
export function commandName(job: Job<CommandLike>, name: string): string {
  const format = job.target.commands
  const path = format ? ownPath(job, format, name) : name
  return path === name || tryCommand(job, name) ? name : typedAs(path, format!)
}

export function renderCommand(job: Job<CommandLike>, name: string): SkillRequest | undefined {
  const reason = tryCommand(job, name)
  // A new job discards the fields and diagnostics that the failed attempt recorded.
  return reason ? { job: startJob(job, job.definition), reason } : undefined
}

export const commandKind: KindModule<Command> = {
  places: {
    folders: { commands: /\.(?:md|toml)$/i },
    endings: [/\.prompt\.md$/i],
    namesIncludeFolders: true,
  },
  reader: markdownReader('command', COMMAND, ({ values }) => ({ kind: 'command', ...values })),
  render: renderCommand,
  scaffold: ({ id, base, description }) => [
    newMarkdown(
      `${base}commands/${id}.md`,
      { description: description ?? `Runs ${id} on a subject.`, 'argument-hint': '<subject>' },
      `Carry out ${id} for this subject, and report the result: $ARGUMENTS`,
    ),
  ],
}
