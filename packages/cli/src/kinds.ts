import { didYouMean, KINDS, type Kind } from '../../core/src/index.ts'

/** A kind may be typed as its folder is named. */
const KIND_NAMES = new Map<string, Kind>([
  ...KINDS.flatMap((kind) => [[kind, kind] as const, [`${kind}s`, kind] as const]),
  ['mcp', 'mcp-server'],
])

export const THE_KINDS = `The kinds are ${KINDS.join(', ')}.`

export function kindNamed(word: string): Kind | undefined {
  return KIND_NAMES.get(word.toLowerCase())
}

export function unknownKind(word: string): string {
  return `Unknown kind "${word}".${didYouMean(word, KIND_NAMES.keys())} ${THE_KINDS}`
}
