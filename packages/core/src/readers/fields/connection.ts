// The keys that say how an MCP server is reached.
import { defined, isData } from '../../model/data.ts'
import type { Range } from '../../model/document.ts'
import type { Connection } from '../../model/extension.ts'
import type { Header } from '../../model/source.ts'
import { foldKey } from '../../model/spelling.ts'
import type { Table, Values } from './table.ts'
import * as value from './values.ts'

const isScalar = (item: unknown) => typeof item !== 'object'

/** Unlike a list of names, it keeps spaces and empty items. */
const words: value.ValueType<string[]> = {
  expected: 'a list of text, one item for each argument',
  read: (raw) => (Array.isArray(raw) && raw.every(isScalar) ? raw.map(String) : undefined),
}

export const textByName: value.ValueType<Record<string, string>> = {
  expected: 'a mapping of names to text',
  read: (raw) =>
    isData(raw) && Object.values(raw).every(isScalar)
      ? Object.fromEntries(Object.entries(raw).map(([name, item]) => [name, String(item)]))
      : undefined,
}

const TRANSPORTS = new Map<string, Connection['transport']>([
  ['stdio', 'stdio'],
  ['local', 'stdio'],
  ['http', 'http'],
  ['streamablehttp', 'http'],
  ['remote', 'http'],
  ['sse', 'sse'],
])

const transport: value.ValueType<Connection['transport']> = {
  expected: 'one of stdio, http, sse',
  read: (raw) => (typeof raw === 'string' ? TRANSPORTS.get(foldKey(raw)) : undefined),
}

export const CONNECTION = {
  transport: { type: transport, aliases: ['type'] },
  command: { type: value.text },
  args: { type: words },
  env: { type: textByName, aliases: ['environment'] },
  cwd: { type: value.text, aliases: ['workingDirectory'] },
  url: { type: value.text },
  headers: { type: textByName },
} satisfies Table

const LOCAL = ['command', 'args', 'env', 'cwd'] as const
const REMOTE = ['url', 'headers'] as const
/** `${env:KEY}`, `${KEY:?}` and the like, which would reach the server as they are. */
const FOREIGN_REFERENCE = /\$\{(?![A-Za-z_]\w*(?::-[^{}]*)?\}|user_config\.)[^}]{0,200}\}/

/** Settles the transport, and adds to the header's faults what does not fit it. */
export function connectionOf(values: Values<typeof CONNECTION>, header: Header, whole: Range) {
  const { command, args, env, cwd, url, headers } = values
  const transport = values.transport ?? (url && !command ? 'http' : 'stdio')
  const connection = defined<Connection>({ transport, command, args, env, cwd, url, headers })
  if (header.faults.length > 0) return connection
  const fault = (key: string, message: string) =>
    header.faults.push({ range: header.locate([key])?.key ?? whole, message })

  const [own, foreign] = transport === 'stdio' ? [LOCAL, REMOTE] : [REMOTE, LOCAL]
  if (!command && !url) {
    fault('command', 'Add a "command" that starts the server, or the "url" that it answers at.')
    return connection
  }
  for (const key of foreign.filter((each) => values[each] !== undefined)) {
    const takes = own.map((each) => `"${each}"`).join(', ')
    fault(key, `A server on ${transport} takes ${takes}. Remove "${key}", or change "transport".`)
  }
  if (command && !args && /^[\w.-]+\s/.test(command)) {
    fault('command', '"command" is the program alone. Move what follows it to the list "args".')
  }
  if (url && !/^(?:https?:\/\/|\$\{)/i.test(url))
    fault('url', '"url" must start with https:// or http://.')
  for (const key of own) {
    const field = values[key] ?? ''
    const texts = typeof field === 'string' ? [field] : Object.values(field)
    const found = texts.map((text) => FOREIGN_REFERENCE.exec(text)?.[0]).find(Boolean)
    if (found) fault(key, `${found} is not understood. Write \${NAME} or \${NAME:-default}.`)
  }
  return connection
}
