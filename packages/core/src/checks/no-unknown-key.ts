import { replaceWord } from '../document/field-edits.ts'
import type { Check } from '../model/check.ts'
import { groupBy } from '../model/data.ts'
import type { Finding } from '../model/document.ts'
import type { Kind } from '../model/extension.ts'
import type { Source } from '../model/source.ts'
import { foldKey } from '../model/spelling.ts'
import { isClientKey, slipsIn } from './keys.ts'

/** What happens without the key. */
const CONSEQUENCES: Record<string, string> = {
  'agent tools': 'the agent gets every tool',
  'agent readonly': 'the agent may write',
  'rule paths': 'the rule is not limited to those files',
  'allowed-tools': 'these tools are not approved in advance',
  'disallowed-tools': 'these tools stay available',
  disallowedTools: 'these tools stay available',
  'disable-model-invocation': 'the model may still run this by itself',
  description: 'this text does not describe it',
  model: 'the default model is used',
  platforms: 'it is built for every target',
}

const CLIENT_KINDS: Kind[] = ['agent', 'skill', 'command', 'rule']

/** The specification's spelling, where a client has another. */
const ALSO_STANDARD = new Set(['readOnly'])

export const noUnknownKey: Check = {
  name: 'no-unknown-key',
  description: 'Disallow misspelt and misplaced keys',
  severity: 'warning',
  recommended: 'error',
  fixable: true,
  suggests: true,
  run(source) {
    if (!source.extension || !source.header?.keys) return []
    const { read, unread } = source.header.keys
    return [...misspelt(source), ...respelt(source, read), ...shadowed(source, read, unread)]
  },
}

function consequence(kind: Kind, key: string): string {
  const text = CONSEQUENCES[`${kind} ${key}`] ?? CONSEQUENCES[key]
  return typeof text === 'string' ? `, so ${text}` : ''
}

/** Clients load only Markdown of some kinds as it is, and none of them knows `platforms`. */
function inClient({ document, placement: { kind } }: Source, key: string): string {
  const isLoaded = CLIENT_KINDS.includes(kind) && document.block?.place === 'frontmatter'
  const cost = isLoaded && key !== 'platforms' && consequence(kind, key)
  return cost ? ` A client that loads this file unbuilt would not${cost} there.` : ''
}

const isAllowedTools = (key: string) => foldKey(key) === 'allowedtools'

function report(
  { document }: Source,
  typed: string,
  message: string,
  rename?: { meant: string; isCertain: boolean },
): Finding[] {
  const range = document.block?.locate([typed])?.key
  if (!range) return []
  if (!rename) return [{ range, message }]
  const edits = replaceWord(document, range, rename.meant)
  if (rename.isCertain) return [{ range, message, fix: edits }]
  return [{ range, message, suggestions: [{ description: `Change to "${rename.meant}"`, edits }] }]
}

function misspelt(source: Source): Finding[] {
  const slips = slipsIn(source)
  const byMeaning = groupBy(slips, ({ meant }) => meant)
  return slips.flatMap(({ typed, meant, isCertain }) => {
    const message = `"${typed}" is ignored${consequence(source.placement.kind, meant)}. Did you mean "${meant}"?`
    const hasRival = byMeaning.get(meant)!.length > 1
    return report(source, typed, message, { meant, isCertain: isCertain && !hasRival })
  })
}

/** Keys that a build understands, though they are not in their standard spelling. */
function respelt(source: Source, read: Map<string, string>): Finding[] {
  const { kind } = source.placement
  return [...read].flatMap(([meant, typed]) => {
    if (kind === 'command' && typed === 'tools' && source.extension?.platform === 'claude') {
      if (read.has('allowed-tools')) return []
      const message = `"tools" on a command neither limits nor approves tools. Did you mean "allowed-tools"?`
      return report(source, typed, message, { meant: 'allowed-tools', isCertain: false })
    }
    if (typed === meant || ALSO_STANDARD.has(typed) || isClientKey(kind, typed)) return []
    const isMisplaced = kind === 'agent' && isAllowedTools(typed)
    if (!isMisplaced && foldKey(typed) !== foldKey(meant)) return []
    const message = `agentmill reads "${typed}" as "${meant}".${inClient(source, meant)} Write "${meant}".`
    return report(source, typed, message, { meant, isCertain: true })
  })
}

/** A second spelling of a key that is already there. */
function shadowed(source: Source, read: Map<string, string>, unread: string[]): Finding[] {
  const { kind } = source.placement
  return unread.flatMap((typed) => {
    if (isClientKey(kind, typed)) return []
    const meant = kind === 'agent' && isAllowedTools(typed) ? 'tools' : foldKey(typed)
    const winner = [...read].find(([key]) => foldKey(key) === meant)?.[1]
    if (!winner) return []
    return report(source, typed, `"${typed}" is ignored beside "${winner}". Keep one of them.`)
  })
}
