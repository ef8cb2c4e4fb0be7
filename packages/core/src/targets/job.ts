import type { Data, DataPath } from '../model/data.ts'
import type { Entry, FileOutput, Section } from '../model/artifact.ts'
import type { Diagnostic, Severity } from '../model/diagnostic.ts'
import { sourcePaths, type Common, type Extension, type Kind } from '../model/extension.ts'
import type { Config } from '../model/options.ts'
import type { Catalog } from './catalog.ts'
import type { Platform } from './platform.ts'

/** What a job contributes, before the parts of shared files are gathered. */
export type Piece =
  | FileOutput
  | { path: string; section: Section }
  | { path: string; format: 'json' | 'toml'; entry: Entry }

/** A folder being filled for one platform. */
export interface Tree {
  platform: Platform
  config: Config
  /** Goes before every path; empty or ending in `/`. */
  prefix: string
  /** All the platforms that are written into the same folder, this one too. */
  peers: Platform[]
  catalog?: Catalog
  /** The peers that read the same text of the definition at hand. Absent: the platform alone. */
  audience?: Platform[]
}

/** The rendering of one definition for one platform. */
export interface Job<E extends Common = Common> extends Tree {
  extension: E & { kind: Kind }
  /** The files that its output is made from. */
  sources: string[]
  /** The user's overrides for this platform. */
  overrides: Data
  /** Fields that found a place. All others are reported when the job ends. */
  carried: Set<PropertyKey>
  /** Sentences for the end of the prompt. */
  notes: string[]
  pieces: Piece[]
  diagnostics: Diagnostic[]
}

export interface Loss {
  code: 'dropped-field' | 'degraded' | 'widened-access' | 'target-limits' | 'valid-overrides'
  field: DataPath
  topic: string
  message: string
  /** Default: `warning`. */
  severity?: Severity
}

/** A setting by target, for this platform or else its family. */
export function settingFor<T>(platform: Platform, byTarget?: Record<string, T>): T | undefined {
  return byTarget?.[platform.id] ?? (platform.family && byTarget?.[platform.family])
}

export function isMeantFor({ platforms }: Common, platform: Platform): boolean {
  return (settingFor(platform, platforms) ?? platforms?.['*']) !== 'none'
}

export function startJob<E extends Extension>(tree: Tree, extension: E): Job<E> {
  return {
    platform: tree.platform,
    config: tree.config,
    prefix: tree.prefix,
    peers: tree.peers,
    catalog: tree.catalog,
    audience: tree.audience,
    sources: sourcePaths(extension),
    extension,
    overrides: settingFor(tree.platform, extension.overrides) ?? {},
    carried: new Set(),
    notes: [],
    pieces: [],
    diagnostics: [],
  }
}

export function isOwnDialect({ platform, extension }: Job): boolean {
  return extension.platform === (platform.family ?? platform.id)
}

/** Reads a field and vouches that it reaches the output, or is reported by the caller. */
export function take<E extends Common, K extends keyof E>(job: Job<E>, field: K): E[K] {
  job.carried.add(field)
  return job.extension[field]
}

export function report(job: Job, { code, field, topic, message, severity = 'warning' }: Loss) {
  const { origin } = job.extension
  const { line, column } = origin.locate(field)
  const target = job.platform.id
  job.diagnostics.push({ severity, code, message, path: origin.path, line, column, target, topic })
}

export function degrade(job: Job, field: DataPath, topic: string, message: string) {
  report(job, { code: 'degraded', field, topic, message })
}

function provenance(job: Job) {
  return { targets: [job.platform.id], sources: job.sources }
}

export function addFile(job: Job, path: string, content: string | Uint8Array, executable = false) {
  const file: FileOutput = { path: job.prefix + path, ...provenance(job), content }
  if (executable) file.executable = true
  job.pieces.push(file)
}

export function addAssets(job: Job, folder: string) {
  for (const { path, content, executable } of take(job, 'files') ?? []) {
    addFile(job, `${folder}/${path}`, content, executable)
  }
}

export function addSection(job: Job, path: string, text: string) {
  job.pieces.push({ path: job.prefix + path, section: { ...provenance(job), text } })
}

export function addEntry(job: Job, path: string, entry: Omit<Entry, 'targets' | 'sources'>) {
  const format = path.endsWith('.toml') ? 'toml' : 'json'
  job.pieces.push({ path: job.prefix + path, format, entry: { ...provenance(job), ...entry } })
}
