// The specification describes where an MCP server came from; clients need how to reach it.
import type { Draft, Extras } from './draft.ts'

const WORD = /(?:"[^"]*"|'[^']*'|\S)+/g

const at = (key: string) => ['metadata', key]

function wordsOf(line: unknown): string[] {
  const words = typeof line === 'string' ? (line.match(WORD) ?? []) : []
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))
}

function translateStdio({ peek, put }: Draft): boolean {
  const [command, ...args] = wordsOf(peek(at('sourceCommand')))
  // The dialect insists on a command, and its other rules still apply.
  put('command', at('sourceCommand'), command ?? 'true')
  if (args.length > 0) put('args', at('sourceCommand'), args)
  put('env', at('environment'))
  put('cwd', at('workingDirectory'))
  return command !== undefined
}

function translateHttp({ peek, take, put }: Draft): boolean {
  const [base, port] = [peek(at('sourceBaseUrl')), peek(at('port'))]
  const url = typeof base === 'string' ? base : 'http://localhost/mcp'
  // A port in the address wins, and the other is then reported as unused.
  const host = /^https?:\/\/(?:\[[^\]]+\]|[^/:?#]+)(?=[/?#]|$)/.exec(url)?.[0]
  const hasPort = host !== undefined && typeof port === 'number'
  if (hasPort) take(at('port'))
  const address = hasPort ? `${host}:${port}${url.slice(host.length)}` : url
  put('url', at(base === undefined ? 'port' : 'sourceBaseUrl'), address)
  return base !== undefined || hasPort
}

export function translateServer(draft: Draft): Extras | undefined {
  const isHttp = draft.take(at('transport')) === 'http'
  if (isHttp ? translateHttp(draft) : translateStdio(draft)) return undefined
  const keys = isHttp ? '"sourceBaseUrl" or "port"' : '"sourceCommand"'
  return {
    lack: `No client could reach this server, so it is not built. Add ${keys} to "metadata".`,
  }
}
