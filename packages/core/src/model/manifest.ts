// Tells a full extension manifest from other JSON and YAML, for discovery and reading alike.
import { isData } from './data.ts'
import { KINDS, type Kind } from './extension.ts'
import { glanceAtJson, OPENS_AS_JSON } from './text.ts'

const SHAPE = ['type', 'deployment', 'metadata']
const TYPES = new RegExp(`\\btype["']?\\s*:\\s*["']?(${KINDS.join('|')})(?![\\w-])`, 'gi')

/** By text where it does not parse, so that a broken manifest still gets its syntax error. */
function topLevelKeys(text: string): string[] {
  const matching = (pattern: RegExp) => [...text.matchAll(pattern)].map(([, key]) => key!)
  if (!OPENS_AS_JSON.test(text) && !/^\s*\[/.test(text)) return matching(/^["']?(\w+)["']?\s*:/gm)
  const data = glanceAtJson(text)
  if (data === undefined) return matching(/\b(\w+)["']?\s*:/g)
  return isData(data) ? Object.keys(data) : []
}

/** `undefined` for another file. A manifest whose type is misspelt has no `kind`. */
export function manifestClaim(text: string): { kind?: Kind } | undefined {
  if (!/deployment|metadata/i.test(text)) return undefined
  const keys = topLevelKeys(text).map((key) => key.toLowerCase())
  const types = [...text.matchAll(TYPES)].map(([, type]) => type!.toLowerCase() as Kind)
  const present = SHAPE.filter((key) => keys.includes(key)).length
  const hasTemplate = /pathTemplate/i.test(text)
  // One that lacks a part of the shape must show more, since Helm values have such keys too.
  const isManifest =
    present === SHAPE.length
      ? hasTemplate || types.length > 0
      : present === SHAPE.length - 1 && types.length > (hasTemplate ? 0 : 1)
  return isManifest ? { kind: types[0] } : undefined
}
