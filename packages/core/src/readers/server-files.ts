// The files that an MCP server's command line names.
import { defined, type DataPath } from '../model/data.ts'
import type { Connection } from '../model/extension.ts'
import { isRelativePath, PLUGIN_ROOT, scriptPaths } from '../model/mcp.ts'
import { nameOf } from '../model/paths.ts'
import type { Attachment, Source } from '../model/source.ts'
import { importsOf } from './script-imports.ts'
import { hasScriptExtension } from './scripts.ts'

/** No name in it is only an ending, so a pattern such as `test\.js` is none. */
const WINDOWS_PATH =
  /^(?:\$\{CLAUDE_PLUGIN_ROOT\})?[\p{L}\p{N}_.@ /\\-]*[\\/][\p{L}\p{N}_][\p{L}\p{N}_.@ -]*$/u
const INTERPRETER =
  /^(?:node|deno|bun|tsx|ts-node|python[\d.]*|py|uv|ruby|perl|php|java|(?:ba|z)?sh|pwsh|powershell)(?:\.exe)?$/i
/** What follows these is a package, whose name may end in `.js`. */
const PACKAGE_RUNNER = /^(?:npx|bunx)$/
/** After these, no script follows, or it is looked for in another folder. */
const ENDS_SEARCH = /^(?:-[cemp]|-C|--(?:eval|print|directory|cwd|project)(?:=.*)?)$/
const TAKES_PACKAGE = /^(?:-r|--(?:require|import|loader|with))$/

/** With `/` in the relative paths of its program, its scripts and its folder. */
export function withPortablePaths(server: Connection): Connection {
  const { command, args, cwd } = server
  const portable = (word: string, isPath: (path: string) => boolean = () => true) => {
    if (!word.includes('\\') || word.length > 1000 || !WINDOWS_PATH.test(word)) return word
    const path = word.replace(/\\+/g, '/')
    return isRelativePath(path.replace(PLUGIN_ROOT, '.')) && isPath(path) ? path : word
  }
  // `cmd /c` would take a `/` in the name of a batch file for an option.
  const isScript = (path: string) =>
    scriptPaths(path, '', false).length > 0 && !/\.(?:cmd|bat)$/i.test(path)
  return defined({
    ...server,
    command: command && portable(command),
    args: args?.map((word) => portable(word, isScript)),
    cwd: cwd && portable(cwd),
  })
}

export function scriptsOf({ command, args = [], env = {}, cwd }: Connection, source: string) {
  const inPlugin = Object.values(env).filter((text) => text.includes(PLUGIN_ROOT))
  return [command ?? '', ...args, ...inPlugin]
    .flatMap((word, index) => scriptPaths(word, source, index === 0, cwd))
    .map((path): Attachment => ({ paths: [path], as: path, imports: importsOf }))
}

/** Which argument an interpreter runs. The others are the server's own affair. */
function scriptIndex(command: string, args: string[]): number | undefined {
  let isInterpreted = INTERPRETER.test(nameOf(command))
  if (!isInterpreted && !PACKAGE_RUNNER.test(nameOf(command))) return undefined
  for (const [index, word] of args.entries()) {
    const previous = args[index - 1] ?? ''
    if (ENDS_SEARCH.test(word)) return undefined
    if (word.startsWith('-') || word === 'run' || TAKES_PACKAGE.test(previous)) continue
    if (INTERPRETER.test(word)) isInterpreted = true
    else if (hasScriptExtension(word) || /\.jar$/i.test(word))
      return isInterpreted ? index : undefined
    else if (!/^-[^=]+$/.test(previous) || !isInterpreted) return undefined
  }
  return undefined
}

/** The script that starts the server, in each place where it may be. */
function mainScript(server: Connection, at: DataPath, source: string): Attachment[] {
  const { command = '', args = [], cwd } = server
  const index = scriptIndex(command, args)
  // A program such as `./gradlew` belongs to the project in which the server is used.
  const isOwn =
    hasScriptExtension(command) ||
    command.startsWith(PLUGIN_ROOT) ||
    /^(?:\.\/)?(?:mcp|scripts)\//.test(command)
  if (index === undefined && !isOwn) return []
  const paths = scriptPaths(
    index === undefined ? command : args[index]!,
    source,
    index === undefined,
    cwd,
  )
  const field = [...at, ...(index === undefined ? ['command'] : ['args', index])]
  return paths.length > 0 ? [{ paths, as: paths[0]!, field }] : []
}

/** Adds the main scripts that are nowhere, for the check to report. `servers` has each one's field. */
export function withMissingScripts(source: Source, servers: [DataPath, Connection][]): Source {
  const withFiles: Source['withFiles'] = (exists) => {
    const missing = servers
      .flatMap(([at, server]) => mainScript(server, at, source.document.path))
      .filter(({ paths }) => !paths.some(exists))
    return { ...source, attachments: [...(source.attachments ?? []), ...missing] }
  }
  return { ...source, withFiles }
}
