import { inspect } from 'node:util'
import { RESOLVED_VIRTUAL_ID, VIRTUAL_ID } from '../virtual.ts'

/** Stands in as the input of a project that has none, since Vite and Rollup insist on one. */
export const PLACEHOLDER = 'virtual:agentmill-entry'
const RESOLVED = `\0${PLACEHOLDER}`

type Bundle = Record<string, { fileName: string; facadeModuleId?: string | null }>

export function resolveId(id: string): string | null {
  if (id === VIRTUAL_ID) return RESOLVED_VIRTUAL_ID
  return id === PLACEHOLDER ? RESOLVED : null
}

export function loadPlaceholder(id: string): string | null {
  // It has a side effect, or the host would warn about an empty chunk.
  return id === RESOLVED ? 'globalThis.agentmill = true' : null
}

/** Returns whether the bundle had the placeholder. */
export function removePlaceholder(bundle: Bundle): boolean {
  const chunk = Object.values(bundle).find((file) => file.facadeModuleId === RESOLVED)
  if (!chunk) return false
  for (const name of [chunk.fileName, `${chunk.fileName}.map`]) Reflect.deleteProperty(bundle, name)
  return true
}

export function isEmptyInput(input: string | object | undefined): boolean {
  return !input || Object.keys(input).length === 0
}

/** Hosts print an error's stack, which says nothing about a mistake in a source. */
export function withoutStack(message: string, stack = ''): Error {
  return Object.assign(new Error(message), { stack, [inspect.custom]: () => message })
}
