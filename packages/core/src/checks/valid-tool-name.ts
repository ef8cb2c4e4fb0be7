import type { Check } from '../model/check.ts'
import type { Finding } from '../model/document.ts'
import { nearest } from '../model/names.ts'
import type { Source } from '../model/source.ts'
import { KNOWN_TOOLS } from '../model/tools.ts'
import { respell, wordRange } from './ranges.ts'
import { toolCaseSlips } from './tool-case.ts'

const FIELDS = ['tools', 'allowedTools', 'disallowedTools'] as const

function checkEntry(source: Source, field: string, entry: string): Finding[] {
  const name = entry.replace(/\(.*/s, '')
  const at = (word: string) => wordRange(source, [field], word)
  if (entry.includes('(') && !entry.endsWith(')')) {
    return [{ range: at(name), message: `"${entry}" lacks its closing parenthesis.` }]
  }
  if (KNOWN_TOOLS.includes(name) || /^mcp__./.test(name)) return []
  // Clients keep adding tools, so a name that resembles none is taken on trust.
  const meant = /^mcp[_:-]/i.test(name) ? undefined : nearest(name, KNOWN_TOOLS)
  const effect = field === 'disallowedTools' ? 'denies' : 'grants'
  if (meant) {
    const message = `There is no tool "${name}", so this ${effect} nothing. Did you mean "${meant}"?`
    return [
      { range: at(name), message, suggestions: respell(source.document, at(name), name, meant) },
    ]
  }
  if (!/^mcp[_:-]/i.test(name)) return []
  const message = `"${name}" ${effect} nothing. An MCP tool is written mcp__server__tool, a whole server mcp__server.`
  return [{ range: at(name), message }]
}

export const validToolName: Check = {
  name: 'valid-tool-name',
  description: 'Disallow misspelt tool names',
  severity: 'warning',
  recommended: 'warn',
  fixable: true,
  suggests: true,
  run(source) {
    const { extension } = source
    const slips = toolCaseSlips(source)
    if (extension?.platform !== 'claude') return slips
    const lists = extension as Partial<Record<(typeof FIELDS)[number], string[]>>
    const misspelt = FIELDS.flatMap((field) =>
      (lists[field] ?? []).flatMap((entry) => checkEntry(source, field, entry)),
    )
    return [...misspelt, ...slips]
  },
}
