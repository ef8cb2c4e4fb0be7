// The launcher has no glob library, so filters reach it as regular expressions.
import type picomatch from 'picomatch'
import { lazyModule } from '../../model/lazy.ts'
import type { LauncherEvent } from './spec.ts'

const globs = lazyModule<typeof picomatch>('picomatch')

export interface Filter {
  on: 'files' | 'command'
  include: string[]
  exclude: string[]
}

/** A glob without a folder matches at any depth. */
function filePattern(glob: string): string {
  const anchored = glob.includes('/') ? glob.replace(/^\.?\//, '') : `**/${glob}`
  return globs().makeRe(anchored.replace(/(?<=^|\/)$/, '**'), { dot: true, windows: false }).source
}

/** A command is no path: `*` passes over `/` too. */
function commandPattern(glob: string): string {
  return glob.replace(/\*+|\{([^{},]*,[^{}]*)\}|[?.+^$()|[\]{}\\]/g, (text, list?: string) => {
    if (list) return `(?:${list.split(',').map(commandPattern).join('|')})`
    return text.startsWith('*') ? '.*' : text === '?' ? '.' : `\\${text}`
  })
}

/** Undefined for an event that has neither files nor a command. */
export function compileFilter(event: LauncherEvent, filter: string[]): Filter | undefined {
  const isOnFiles = /-(write|tool)$/.test(event)
  if (!isOnFiles && !/-bash$|^pre-command$/.test(event)) return undefined
  const compile = isOnFiles ? filePattern : (glob: string) => `^${commandPattern(glob)}$`
  return {
    on: isOnFiles ? 'files' : 'command',
    include: filter.filter((glob) => !glob.startsWith('!')).map(compile),
    exclude: filter.filter((glob) => glob.startsWith('!')).map((glob) => compile(glob.slice(1))),
  }
}
