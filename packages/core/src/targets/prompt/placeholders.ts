// A placeholder in a platform's own syntax, or else in words.
import type { Loss } from '../job.ts'
import type { Syntax } from '../platform.ts'
import { code } from '../syntax/markdown.ts'
import type { Token } from './tokens.ts'

export interface Fallback extends Pick<Loss, 'topic' | 'severity'> {
  /** Completes "<Platform> …". */
  problem: string
  note?: string
}

const ARGUMENTS: Fallback = {
  topic: 'arguments put in words',
  problem: 'cannot fill in this argument, so the prompt tells the model what stands there',
  note: 'Above, `<arguments>` stands for the text that the user gave with this request, and `<argument …>` for that part of it.',
  severity: 'info',
}
const SKILL_FOLDER: Fallback = {
  topic: 'skill folder put in words',
  problem: "has no variable for a skill's folder, so the prompt tells the model what stands there",
  note: 'Above, `<skill-folder>` stands for the folder that holds this SKILL.md.',
  severity: 'info',
}
export const PLUGIN_FOLDER: Fallback = {
  topic: 'plugin folder not available',
  problem: 'has no plugin folder, so this path leads nowhere. Move the file into a skill',
}
const SHELL: Fallback = {
  topic: 'inline shell left to the model',
  problem: 'cannot run this command before the prompt, so the model is asked to run it',
}

/** The token in the platform's own syntax, if it has one. */
export function natively(token: Token, syntax: Syntax): string | undefined {
  switch (token.type) {
    case 'text':
      return token.text
    case 'all-arguments':
      return syntax.allArguments
    case 'argument':
      return token.name && syntax.namedArguments ? token.text : syntax.argument?.(token.index)
    case 'input':
      return syntax.inputs ? token.text : undefined
    case 'shell':
      if (token.command.includes('$ARGUMENTS[') && !syntax.argument) return undefined
      return syntax.shell?.(translateShell(token.command, syntax))
    case 'skill-folder':
      return syntax.skillFolder
    case 'plugin-folder':
      return syntax.pluginFolder
  }
}

function translateShell(command: string, syntax: Syntax): string {
  return command
    .replace(/\$ARGUMENTS(?:\[(\d+)\])?/g, (_, index?: string) =>
      index === undefined
        ? (syntax.allArguments ?? '<arguments>')
        : (syntax.argument?.(Number(index)) ?? `<argument ${Number(index) + 1}>`),
    )
    .replaceAll('${CLAUDE_SKILL_DIR}', () => syntax.skillFolder ?? '<skill-folder>')
}

export function inWords(token: Token, syntax: Syntax): [string, Fallback] {
  switch (token.type) {
    case 'argument':
      return [`<argument ${token.name ?? token.index + 1}>`, ARGUMENTS]
    case 'input':
      return [`<argument ${token.name}>`, ARGUMENTS]
    case 'shell':
      return [`(run ${code(translateShell(token.command, syntax))} and use its output)`, SHELL]
    case 'skill-folder':
      return ['<skill-folder>', SKILL_FOLDER]
    case 'plugin-folder':
      return [token.text, PLUGIN_FOLDER]
    default:
      return ['<arguments>', ARGUMENTS]
  }
}
