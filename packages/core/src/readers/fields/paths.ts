// Paths and globs, which may have been typed with Windows' separator.
import { sentences, type ValueType } from './values.ts'

/** Files and folders. */
export const pathList: ValueType<string[]> = {
  ...sentences,
  read: (value) =>
    sentences.read(value)?.map((path) => path.replace(/\\+/g, '/').replace(/(?<=.)\/$/, '')),
}
