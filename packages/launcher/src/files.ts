// Finds the files that a tool call may really change, which are not always the ones that it names.
import fs from 'node:fs'
import path from 'node:path'
import { unique } from '../../core/src/utils/data.ts'
import { os } from './built-ins.ts'
import { textOf, type Payload, type Received } from './payload.ts'
import { plainPath } from './windows.ts'

export const MAX_LINKS = 40
/** Gemini CLI searches 50 folders, but does not count those that Git ignores. */
const MAX_FOLDERS = 2000
const UNSEARCHED = ['.git', 'node_modules']

export function attempt<T>(work: () => T): T | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}

/** Resolves symlinks, also to a file that is yet to be written, and takes the disk's letter case. */
export function realPath(file: string, links = 0): string {
  let known = path.parse(file).root
  const names = file.slice(known.length).split(path.sep)
  for (const [index, name] of names.entries()) {
    const next = path.join(known, name)
    const real = attempt(() => fs.realpathSync.native(next))
    if (real === undefined) {
      const link = links < MAX_LINKS ? attempt(() => fs.readlinkSync(next)) : undefined
      const whole = path.join(path.resolve(known, link ?? name), names.slice(index + 1).join('/'))
      return link ? realPath(whole, links + 1) : whole
    }
    known = real
  }
  return known
}

/** Where the disk ignores case, a script that looks for `.env` must not be given `.ENV`. */
function withCaseOnDisk(file: string): string {
  const real = realPath(file).split(path.sep).reverse()
  const names = file.split(path.sep).reverse()
  return names
    .map((name, index) => (real[index]?.toLowerCase() === name.toLowerCase() ? real[index] : name))
    .reverse()
    .join(path.sep)
}

/** Clients tidy up a path after the hooks have seen it: `@a`, `~/a`, `file:///a` and `%61`. */
function readingsOf(name: string): string[] {
  const plain = name.replaceAll('\0', '')
  const bare = [plain, plain.replace(/^@/, ''), plain.replace(/^@[\\/]+/, '')]
  return [name, ...bare]
    .flatMap((each) => [each, each.replace(/^~(?=[\\/])/, () => os().homedir())])
    .flatMap((each) => [each, each.replace(/^file:(?:\/\/localhost)?(?:\/+(?=\w:))?/, '')])
    .flatMap((each) => [each, attempt(() => decodeURIComponent(each)) ?? each])
    .flatMap((each) => [each, plainPath(each)])
}

/** The files whose paths end in one of `names`, nearest first. */
function search(root: string, names: string[]): string[] {
  const endings = names.map((name) => path.normalize(name.replaceAll('\\', '/')))
  const found: string[] = []
  const folders = [root]
  for (const folder of folders) {
    for (const entry of attempt(() => fs.readdirSync(folder, { withFileTypes: true })) ?? []) {
      const file = path.join(folder, entry.name)
      if (entry.isDirectory()) {
        if (folders.length < MAX_FOLDERS && !UNSEARCHED.includes(entry.name)) folders.push(file)
      } else if (endings.some((end) => file.endsWith(end) && path.basename(end) === entry.name)) {
        found.push(file)
      }
    }
  }
  return found
}

/**
 * A guard gets every file that may be meant, and another hook those of them that exist. `isGuess`:
 * the client will search for the file, and may find one that we did not.
 */
export function filesAtStake(received: Received, payload: Payload, isGuard: boolean) {
  const { cwd, tool, files } = payload
  if (!files) return { files, isGuess: false }
  const typed = textOf(received, 'files')
  let isGuess = false
  const all = files.flatMap((file) => {
    const isTyped = typed !== undefined && path.resolve(cwd, typed) === file
    const names = unique(readingsOf(isTyped ? typed : path.relative(cwd, file)))
    const meant = unique(names.map((name) => path.resolve(cwd, name)))
    // A tool that creates files takes a new path as it is.
    const maySearch = received.client.guessesPaths && tool === 'Edit' && !path.isAbsolute(names[0]!)
    if (maySearch && !meant.some((each) => fs.existsSync(each))) {
      isGuess = true
      meant.push(...search(cwd, names))
    }
    const existing = isGuard || meant.length === 1 ? meant : meant.filter((it) => fs.existsSync(it))
    return existing.length > 0 ? existing : [file]
  })
  return { files: unique(all.map(withCaseOnDisk)), isGuess }
}
