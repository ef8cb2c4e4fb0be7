// Reads Claude Code's `hooks/hooks.json`: matcher groups by event.
import type { ClaudeHooks } from '../../kinds/hook.ts'
import { rangeAt } from '../../parse/key-edits.ts'
import { blockAt, originOf, peek } from '../../read/definition.ts'
import { addFileError, COMMON, readFields, type Table } from '../../read/fields.ts'
import { pathsBelow } from '../../read/folder-variables.ts'
import {
  checkHooks,
  groupsOf,
  handlersOf,
  HOOK_MESSAGES,
  type HookReport,
} from '../../read/hook-checks.ts'
import {
  importsOf,
  PLUGIN_ROOT_VARIABLE,
  PROJECT_DIR_VARIABLE,
  withPlainFolders,
} from '../../read/script-imports.ts'
import { besideScript, hasScriptExtension, homeOf } from '../../read/scripts.ts'
import * as value from '../../read/values.ts'
import { toFinding } from '../../rules/define.ts'
import type { Data, DataPath, Document } from '../../types/document.ts'
import type { Attachment, Reader, Source } from '../../types/source.ts'
import type { WrittenHooks } from '../../types/syntax.ts'
import {
  dataOf,
  defined,
  filled,
  isData,
  mappingsIn,
  textsIn,
  unlessEmpty,
} from '../../utils/data.ts'
import { GUARDS } from '../../utils/claude-events.ts'
import { nearest, toKebabCase } from '../../utils/names.ts'
import { childOf, isCalled, nameOf, parentOf } from '../../utils/paths.ts'
import { tokenizeShell, unquoteWord } from '../../utils/shell.ts'
import { DEFAULT_DIALECT, NEUTRAL_DIALECT } from '../names.ts'
import { CLAUDE_HOOKS } from '../syntax.ts'

/** The best-known events. They identify the file, and a misspelling of one stops a build. */
const EVENTS = [
  ...'PreToolUse PostToolUse PostToolUseFailure PermissionRequest UserPromptSubmit'.split(' '),
  ...'SessionStart SessionEnd Stop SubagentStart SubagentStop Notification'.split(' '),
  ...'PreCompact PostCompact PermissionDenied UserPromptExpansion PostToolBatch'.split(' '),
]

/** With one of these, the hooks cannot be translated. `valid-hook` reports the other problems. */
const MALFORMED = 'notList notGroup badMatcher missingType misspeltType missingCommand'.split(' ')
const GROUP_KEYS = ['matcher', { hooks: ['type', 'command', 'prompt', 'timeout'] }]

const HOOKS = {
  description: COMMON.description,
  platforms: COMMON.platforms,
  claudeHooks: {
    type: { ...value.mapping, keys: [{ '*': GROUP_KEYS }] },
    key: 'hooks',
    neverEmpty: true,
  },
} satisfies Table

const WINDOWS_PATH = new RegExp(
  String.raw`(?:${PLUGIN_ROOT_VARIABLE}|${PROJECT_DIR_VARIABLE})\}?"?[\w./-]*\\[\w./\\-]{1,200}\.\w`,
)

type AddWarning = (at: DataPath, message: string) => void

/** Whether the command runs something from the plugin or project that no path leads to. */
function hasUnknownScript(command: string): boolean {
  const isLost = (variable: string, text: string) =>
    text.includes(variable) && pathsBelow(variable, text).length === 0
  const scripts = tokenizeShell(withPlainFolders(command))
    .map(({ text }) => unquoteWord(text))
    .filter((word) => hasScriptExtension(word) && !/\s/.test(word))
  return (
    isLost(PLUGIN_ROOT_VARIABLE, command) ||
    scripts.some((word) => isLost(PLUGIN_ROOT_VARIABLE, word) || isLost(PROJECT_DIR_VARIABLE, word))
  )
}

function checkPaths({ command, args }: Data, at: DataPath, addWarning: AddWarning) {
  const texts = textsIn([command, args])
  const place = [...at, args ? 'args' : 'command']
  if (texts.some((text) => WINDOWS_PATH.test(withPlainFolders(text)))) {
    const message =
      'A path with \\ works only on Windows, and its file is not copied. Write it with /.'
    addWarning(place, message)
  } else if (GUARDS.includes(String(at[0])) && hasUnknownScript(texts.join(' '))) {
    const message = `The build cannot tell which file this guard runs, so it cannot make sure that the file is there, and a guard without its script stops nothing. Write the whole path, as in "\${${PLUGIN_ROOT_VARIABLE}}/hooks/guard.sh".`
    addWarning(place, message)
  }
}

export function isMalformed({ messageId, data }: HookReport): boolean {
  if (messageId !== 'unknownEvent') return MALFORMED.includes(messageId)
  return EVENTS.includes(nearest(String(data?.event), CLAUDE_HOOKS.events) ?? '')
}

const inClaudeForm = (document: Document, folders: string[]): WrittenHooks => ({
  document,
  client: 'Claude Code',
  syntax: CLAUDE_HOOKS,
  folders,
})

/** The `hooks` of an agent, skill or command that is written for Claude Code. */
export function frontmatterHooks({ document, definition, placement }: Source) {
  const { block } = document
  if (block?.place !== 'frontmatter' || !isData(dataOf(block.data).hooks)) return undefined
  if (!['agent', 'skill', 'command'].includes(definition?.kind ?? '')) return undefined
  const { platform = DEFAULT_DIALECT, inPlace, root = '' } = placement
  const isOthers = platform !== DEFAULT_DIALECT && platform !== NEUTRAL_DIALECT
  if (definition?.dialect !== DEFAULT_DIALECT || isOthers) return undefined
  const folders = [inPlace?.scope ?? root, parentOf(document.path)]
  return inClaudeForm(blockAt(document, ['hooks']), folders)
}

export function attachmentsOf(events: Data, home: string): Attachment[] {
  const attach = (base: string, as: string, event: string, isPlugin: boolean): Attachment[] => {
    const paths = [childOf(base, as)]
    if (!hasScriptExtension(as) && !as.startsWith('hooks/'))
      return [{ paths, as, imports: importsOf }]
    const field = ['claudeHooks', event]
    return [{ paths, as, field, imports: importsOf }, ...besideScript(base, as, isPlugin)]
  }
  return Object.entries(events).flatMap(([event, groups]) =>
    textsIn(groups).flatMap((text) => [
      ...pathsBelow(PLUGIN_ROOT_VARIABLE, text).flatMap((path) => attach(home, path, event, true)),
      // The project's other files are what the hook works on.
      ...pathsBelow(PROJECT_DIR_VARIABLE, text)
        .filter((path) => hasScriptExtension(path) && !path.includes('node_modules/'))
        .flatMap((path) => attach('', path, event, false)),
    ]),
  )
}

function looksLikeHooksFile(document: Document): boolean {
  if (document.block?.data === undefined)
    return EVENTS.some((name) => document.text.includes(`"${name}"`))
  const events = peek(document, 'hooks')
  // Cursor's and Copilot's files of this name have a version, and events in lower case.
  if (!isData(events)) return EVENTS.some((name) => peek(document, name) !== undefined)
  const isVersioned = peek(document, 'version') !== undefined
  return Object.keys(events).some((name) =>
    isVersioned ? EVENTS.includes(name) : (nearest(name, EVENTS) ?? /^[A-Z]/.test(name)),
  )
}

export const hooksFileReader: Reader = {
  kinds: ['hook'],
  recognizes: (document, { inPlace }) =>
    !inPlace && isCalled(document.path, 'hooks.json') && looksLikeHooksFile(document),
  read(document, placement) {
    const { values, rest, places, header } = readFields(document, HOOKS)
    const { claudeHooks: events = {} } = values
    if (!places.claudeHooks) addFileError(header, document, 'Put the events inside "hooks": { … }.')
    const home = placement.part?.home ?? homeOf(document.path)
    const locate = (at: DataPath) => header.locate(['hooks', ...at])
    const block = { ...document.block!, data: events, locate }
    const writtenHooks = {
      ...inClaudeForm({ ...document, block }, [placement.root ?? '']),
      plugin: home,
    }
    for (const report of checkHooks(writtenHooks).filter(isMalformed))
      header.findings.push({ ...toFinding(report, HOOK_MESSAGES), messageId: 'invalidHook' })
    for (const { handler, at } of groupsOf(writtenHooks).flatMap((each) =>
      handlersOf(each, CLAUDE_HOOKS),
    )) {
      checkPaths(handler, at, (place, message) => {
        const range = rangeAt(writtenHooks.document, place, 'key')
        header.findings.push({ range, message, messageId: 'invalidHook', severity: 'warning' })
      })
    }
    const definition = defined<ClaudeHooks>({
      kind: 'hook',
      id: toKebabCase(nameOf(home)) || 'hooks',
      description: values.description ?? '',
      body: '',
      dialect: 'claude',
      platforms: values.platforms && filled(values.platforms),
      claudeHooks: Object.fromEntries(
        Object.entries(events).map(([event, groups]) => [event, mappingsIn(groups)]),
      ),
      native: unlessEmpty({ ...rest, $schema: undefined }),
      origin: originOf(document, places),
    })
    const attachments = attachmentsOf(events, home)
    return { document, placement, definition, header, attachments, writtenHooks }
  },
}
