import type { Platform } from '../platform.ts'

/** What a definition is being written as. */
export interface Destination {
  form: 'agent' | 'command' | 'skill'
  /** The name that the client knows it by. */
  name: string
  /** The file that holds the prompt, as this job's client finds it. */
  path: string
  /** The clients that get the same prompt. */
  readers: Platform[]
}
