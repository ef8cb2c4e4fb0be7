// What the universal hooks need to know about a bundler, and what the hosts share.
import fs from 'node:fs'
import path from 'node:path'
import { inspect } from 'node:util'
import type { UnpluginOptions } from 'unplugin'
import type { Cache, Compilation } from '../../../core/src/index.ts'
import type { Reporter } from '../session.ts'

export const NAME = 'agentmill'
export const VIRTUAL_ID = 'virtual:agentmill'
/** The input of a project that has none, since Vite and Rollup require one. */
export const PLACEHOLDER_ID = `${VIRTUAL_ID}-entry`

/** By Rollup's convention, the prefix keeps other plugins away from a module. */
export const resolved = (id: string) => `\0${id}`

export type OnCompiled = (compilation: Compilation, cache: Cache) => void

export interface HostBuild {
  root: string
  /** unplugin has no `this.warn` or `this.error` in `buildStart` on webpack, Rspack and esbuild. */
  reporter: Reporter
  /** Set when several builds share one compilation, which `watchChange` then discards. */
  isShared?: boolean
  /** In watch mode, a file that changes when a source does. */
  signalFile?: string
  /** For a host that needs the compilation and its reads even when there is nothing to write. */
  onCompiled?: OnCompiled
}

/** `context` is the `this` of a universal hook. In Vite and Rollup, that is the host's own. */
export interface Host {
  /** What `virtual:agentmill` resolves to. */
  moduleId: string
  /** Undefined when the host is starting something other than a build. */
  currentBuild(context: object): HostBuild | undefined
  /** Default: the session's `moduleCode`. */
  loadModule?(context: object): string | Promise<string>
  /** The host's own hooks. */
  hooks: Partial<UnpluginOptions>
}

type Bundle = Record<string, { fileName: string; facadeModuleId?: string | null }>

/** Returns whether the bundle had the placeholder. */
export function removePlaceholder(bundle: Bundle): boolean {
  const chunk = Object.values(bundle).find(
    (file) => file.facadeModuleId === resolved(PLACEHOLDER_ID),
  )
  if (!chunk) return false
  for (const name of [chunk.fileName, `${chunk.fileName}.map`]) Reflect.deleteProperty(bundle, name)
  return true
}

/** For Vite and Rolldown, which create the output folder even for an empty bundle. */
export function placeholderCleanup() {
  /** The output folder, and the first folder that the host will create on the way to it. */
  let stray: { dir: string; first?: string } | undefined
  return {
    removeChunk(bundle: Bundle, dir: string | undefined): void {
      stray = removePlaceholder(bundle) && dir ? { dir, first: firstMissing(dir) } : undefined
    },
    removeFolder(): void {
      if (stray?.first) removeEmptyFolders(stray.dir, stray.first)
    },
  }
}

function firstMissing(folder: string): string | undefined {
  return fs.existsSync(folder) ? undefined : (firstMissing(path.dirname(folder)) ?? folder)
}

function removeEmptyFolders(folder: string, last: string): void {
  if (!fs.existsSync(folder) || fs.readdirSync(folder).length > 0) return
  fs.rmdirSync(folder)
  if (folder !== last) removeEmptyFolders(path.dirname(folder), last)
}

export function isEmptyInput(input: string | object | undefined): boolean {
  return !input || Object.keys(input).length === 0
}

/** The options of chokidar, or of Rolldown's watcher. */
export interface Polling {
  usePolling?: boolean
  interval?: number
  pollInterval?: number
}

export function pollOf(options: Polling | null | undefined): boolean | number | undefined {
  return options?.usePolling && (options.interval ?? options.pollInterval ?? true)
}

/** Hosts print an error's stack, which is of no use for an error in a source. */
export function withoutStack(message: string, stack = ''): Error {
  return Object.assign(new Error(message), { stack, [inspect.custom]: () => message })
}
