// What the keys that a reader passed over were meant to be.
import type { Kind } from '../model/extension.ts'
import { nearest } from '../model/names.ts'
import type { Source } from '../model/source.ts'
import { foldKey } from '../model/spelling.ts'

const INVOCABLE = ['agent', 'background', 'context', 'effort', 'hooks', 'mode', 'shell']

/** Keys that some client reads and that a build only hands back to it. */
const CLIENT_KEYS: Partial<Record<Kind, string[]>> = {
  agent: [
    ...['background', 'hooks', 'initialPrompt', 'isolation', 'mcpServers', 'memory'],
    ...['agents', 'argument-hint', 'disable-model-invocation', 'handoffs', 'infer', 'mcp-servers'],
    ...['target', 'user-invocable', 'is_background', 'mode', 'permission', 'max_turns'],
  ],
  skill: [...INVOCABLE, 'command-dispatch', 'command-tool', 'command-arg-mode'],
  command: [...INVOCABLE, 'subtask'],
  rule: ['excludeAgent', 'trigger', 'globs', 'applyTo', 'alwaysApply'],
}

/** Ordinary words that are one letter away from a key. */
const WORDS = new Set([
  'agents',
  'content',
  'contexts',
  'modes',
  'models',
  'roles',
  'rule',
  'rules',
])

/** Short keys are near too many words. */
const SHORTEST = 4
const LONG = 9

export function isClientKey(kind: Kind, key: string): boolean {
  return CLIENT_KEYS[kind]?.includes(key) ?? false
}

export interface Slip {
  typed: string
  meant: string
  /** The two differ only in letter case and separators, and no other key does. */
  isCertain: boolean
}

/** Keys that nothing reads, each with the key that it is close to. */
export function slipsIn({ header, placement: { kind } }: Source): Slip[] {
  if (!header?.keys) return []
  const { standard, read, unread } = header.keys
  const strangers = unread.filter((key) => !isClientKey(kind, key) && !standard.includes(key))
  if (strangers.length === 0) return []
  const known = [...new Set([...standard, ...(CLIENT_KEYS[kind] ?? [])])]
  const free = known.filter((key) => !read.has(key) && !unread.includes(key))
  return strangers.flatMap((typed) => {
    const folded = foldKey(typed)
    const same = free.filter((key) => foldKey(key) === folded)
    if (same[0]) return [{ typed, meant: same[0], isCertain: same.length === 1 }]
    if (folded.length < SHORTEST - 1 || WORDS.has(folded)) return []
    const meant = nearest(
      typed,
      free.filter((key) => isSlipOf(folded, foldKey(key))),
    )
    return meant ? [{ typed, meant, isCertain: false }] : []
  })
}

/** What differs is one letter or one swap, or in a long key a stretch of three letters. */
function isSlipOf(typed: string, key: string): boolean {
  if (key.length < SHORTEST) return false
  const shorter = Math.min(typed.length, key.length)
  let head = 0
  while (head < shorter && typed[head] === key[head]) head++
  let tail = 0
  while (head + tail < shorter && typed.at(-1 - tail) === key.at(-1 - tail)) tail++
  const differing = Math.max(typed.length, key.length) - head - tail
  const isSwap = differing === 2 && typed[head] === key[head + 1] && typed[head + 1] === key[head]
  return head > 0 && (isSwap || differing <= (key.length >= LONG ? 3 : 1))
}
