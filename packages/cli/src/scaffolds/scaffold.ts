import type * as Yaml from 'yaml'
import { lazyModule } from '../../../core/src/index.ts'

const yaml = lazyModule<typeof Yaml>('yaml')

export interface NewFile {
  /** Relative to the root, with `/`. */
  path: string
  text: string
  executable?: boolean
}

interface Request {
  id: string
  description?: string
  /** The package's folder with its closing `/`, or empty for the root. */
  base: string
  /** The ids of the agents that are already there. */
  agents: string[]
}

/** The definition comes first, then the files that it needs. */
export type Scaffold = (request: Request) => NewFile[]

export function titleOf(id: string): string {
  return id.charAt(0).toUpperCase() + id.slice(1).replaceAll('-', ' ')
}

export function toYaml(data: object): string {
  // Some clients read YAML 1.1, where a bare `on` or `no` is not a string.
  return yaml().stringify(data, { lineWidth: 0, version: '1.1' })
}

export function toJsonText(data: object): string {
  return `${JSON.stringify(data, null, 2)}\n`
}

export function toMarkdown(frontmatter: object, ...paragraphs: string[]): string {
  return `---\n${toYaml(frontmatter)}---\n\n${paragraphs.join('\n\n')}\n`
}
