// Tool names that a build reads in any letter case, and that Claude Code reads in only one.
import { valueBelow } from '../model/data.ts'
import type { Finding, Range } from '../model/document.ts'
import type { Source } from '../model/source.ts'
import { inToolCase } from '../model/tools.ts'
import { respell } from './ranges.ts'

/** Such as `.gemini/agents/`, where `glob` is the right name. */
const OTHER_CLIENT = /(?:^|\/)\.(?!claude\/|agents\/)[\w-]+\/(?:agent|skill|command)s?\//
/** Such as `read_file`. A list that has one was written for another client. */
const FOREIGN_NAME = /^(?!mcp_)[a-z]+_[a-z_]+$/
/** A block scalar's first line, a bracket, or a word. */
const TOKEN = /^[|>].*|[(){}[\]]|[^\s,"'(){}[\]]+/g

function listPaths({ schema, extension }: Source): string[][] {
  const isAgent = extension?.kind === 'agent'
  if (schema === 'extension') return [['metadata', isAgent ? 'tools' : 'allowedTools']]
  if (isAgent) {
    return extension.platform === 'copilot'
      ? [['disallowedTools']]
      : [['tools'], ['disallowedTools']]
  }
  if (extension?.kind !== 'skill' && extension?.kind !== 'command') return []
  return [['allowed-tools'], ['disallowed-tools'], ['commandHint', 'allowedTools']]
}

/** The words of a text that are outside brackets. */
function* namesIn(text: string, offset = 0): Generator<Range & { name: string }> {
  let depth = 0
  for (const { 0: name, index } of text.matchAll(TOKEN)) {
    if ('({['.includes(name)) depth++
    else if (')}]'.includes(name)) depth = Math.max(0, depth - 1)
    else if (depth === 0) yield { name, start: offset + index, end: offset + index + name.length }
  }
}

const isMiscased = ({ name }: { name: string }) => inToolCase(name) !== name

function slipsAt({ document, header }: Source, path: string[]): Finding[] {
  const written = valueBelow(header?.data, ...path)
  const items = [written].flat().map((item) => (typeof item === 'string' ? [...namesIn(item)] : []))
  const isForeign = items.flat().some(({ name }) => FOREIGN_NAME.test(name))
  return items.flatMap((names, index) => {
    // Finding a place parses the YAML in full, so only a slip pays for it.
    if (!names.some(isMiscased)) return []
    const item = header?.locate(Array.isArray(written) ? [...path, index] : path)?.value
    if (!item) return []
    const typed = [...namesIn(document.text.slice(item.start, item.end), item.start)]
    return typed.filter(isMiscased).map(({ name, ...range }): Finding => {
      const meant = inToolCase(name)
      const message = `agentmill reads "${name}" as "${meant}", which is Claude Code's name for this tool. Write "${meant}".`
      return isForeign
        ? { range, message, suggestions: respell(document, range, name, meant) }
        : { range, message, fix: [{ ...range, text: meant }] }
    })
  })
}

export function toolCaseSlips(source: Source): Finding[] {
  if (OTHER_CLIENT.test(source.document.path)) return []
  return listPaths(source).flatMap((path) => slipsAt(source, path))
}
