// A bundle has a server's own files where the project has them. An installation runs the originals.
import { posix } from 'node:path'
import type { Connection } from '../../model/extension.ts'
import { writtenAt } from '../../model/extension.ts'
import { isRelativePath, PLUGIN_ROOT, scriptPaths, serverHome } from '../../model/mcp.ts'
import { addFile, take, type Job } from '../job.ts'
import { mapValues } from './references.ts'

function inPlugin({ extension }: Job, path: string): string {
  const home = `${serverHome(writtenAt(extension.origin))}/`
  return `${path}/`.startsWith(home) ? path.slice(home.length) : path
}

const isPlugin = (job: Job) => job.platform.id === 'claude-plugin'

export function addScripts(job: Job) {
  const files = take(job, 'files') ?? []
  if (job.prefix === '') return
  for (const { path, content, executable } of files) {
    addFile(job, isPlugin(job) ? inPlugin(job, path) : path, content, executable)
  }
}

/** The same server, naming its files as the client will find them. */
export function pointAtScripts(job: Job, server: Connection): Connection {
  const { origin, files = [] } = job.extension
  const { command, args, env, cwd } = server
  if (!command) return server
  const address = (path: string) =>
    isPlugin(job) ? posix.join(PLUGIN_ROOT, inPlugin(job, path)) : `./${path}`
  const rooted = (text: string) =>
    isPlugin(job) ? text : text.replaceAll(PLUGIN_ROOT, () => serverHome(writtenAt(origin)) || '.')
  const isShipped = (path: string) => files.some((file) => file.path === path)
  const point = (word: string, isProgram = false) => {
    if (word.includes(PLUGIN_ROOT)) {
      if (!cwd || isPlugin(job) || !isRelativePath(rooted(cwd))) return rooted(word)
      const home = posix.relative(`/${rooted(cwd)}`, `/${serverHome(writtenAt(origin))}`)
      return word.replaceAll(PLUGIN_ROOT, () => home || '.')
    }
    const path = cwd ? undefined : scriptPaths(word, writtenAt(origin), isProgram).find(isShipped)
    return path && (isPlugin(job) || path !== posix.normalize(word)) ? address(path) : word
  }
  const movesAlong = cwd && isPlugin(job) && isRelativePath(cwd) && files.length > 0
  return {
    ...server,
    command: point(command, true),
    args: args?.map((word) => point(word)),
    env: mapValues(env, (text) => (text.includes(PLUGIN_ROOT) ? point(text) : text)),
    cwd: movesAlong ? address(cwd) : cwd && rooted(cwd),
  }
}
