// `${NAME}` and `${NAME:-default}`. Their values are never looked up here.
export interface Reference {
  name: string
  fallback?: string
}

const REFERENCE = /(\$\{[A-Za-z_]\w*(?::-[^{}]*)?\})/

export function partsOf(text: string): (string | Reference)[] {
  return text.split(REFERENCE).flatMap((part, index): (string | Reference)[] => {
    if (index % 2 === 0) return part ? [part] : []
    const [, name = '', fallback] = /^\$\{(\w+)(?::-(.*))?\}$/s.exec(part)!
    return [{ name, fallback }]
  })
}

export function referencesIn(text: string): Reference[] {
  return partsOf(text).filter((part) => typeof part !== 'string')
}

export function respell(text: string, spell: (reference: Reference) => string): string {
  return partsOf(text)
    .map((part) => (typeof part === 'string' ? part : spell(part)))
    .join('')
}

export function mapValues(texts: Record<string, string> = {}, change: (text: string) => string) {
  const entries = Object.entries(texts).map(([key, text]) => [key, change(text)] as const)
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}
