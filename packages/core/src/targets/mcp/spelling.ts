// Puts a server's references to the environment in a form that one client understands.
import { unique, type DataPath } from '../../model/data.ts'
import type { Connection } from '../../model/extension.ts'
import { report, type Job } from '../job.ts'
import type { McpClient, Place, Spelled } from './clients.ts'
import { mapValues, partsOf, referencesIn, respell, type Reference } from './references.ts'
import { changingFolder, expandingInShell } from './shell.ts'

export interface Spelling {
  job: Job
  client: McpClient
  /** Where the server is in the model. */
  field: DataPath
}

function expands({ references }: McpClient, place: Place, { name }: Reference): boolean {
  return (
    !!references &&
    (references.places?.includes(place) ?? true) &&
    (references.names?.test(name) ?? true)
  )
}

function isNative(client: McpClient, place: Place, text = ''): boolean {
  return referencesIn(text).every(
    (each) => expands(client, place, each) && (!each.fallback || client.references?.hasDefaults),
  )
}

function spell({ references }: McpClient, text: string): string {
  return respell(text, ({ name, fallback }) =>
    references!.spell(name, references!.hasDefaults ? fallback : undefined),
  )
}

function reportShell({ job, field }: Spelling, place: Place, lack: string) {
  report(job, {
    code: 'degraded',
    field: [...field, place],
    topic: 'server started through sh',
    message: `${job.platform.title} ${lack}, so the server is started through sh, which must be on the PATH.`,
    severity: 'info',
  })
}

function spellLocal(spelling: Spelling, written: Connection): Spelled {
  const { client } = spelling
  const needsCd = written.cwd && !(client.hasCwd && isNative(client, 'cwd', written.cwd))
  if (needsCd) reportShell(spelling, 'cwd', 'cannot start a server in this folder')
  const server = needsCd ? changingFolder(written) : written
  const { command = '', args, env = {} } = server
  const cwd = server.cwd && spell(client, server.cwd)
  const isNamed = ([key, text]: [string, string]) => !client.references && text === `\${${key}}`
  const named = Object.entries(env).filter(isNamed)
  const others = Object.entries(env).filter((entry) => !isNamed(entry))
  const texts = { command: [command], args: args ?? [], env: others.map(([, text]) => text) }
  const unspellable = (['command', 'args', 'env'] as const).find(
    (place) => !texts[place].every((text) => isNative(client, place, text)),
  )
  if (!unspellable) {
    return {
      transport: 'stdio',
      command: spell(client, command),
      args: args?.map((text) => spell(client, text)),
      env: mapValues(Object.fromEntries(others), (text) => spell(client, text)),
      cwd,
      named: named.length > 0 ? { env: named.map(([key]) => key) } : undefined,
    }
  }
  reportShell(spelling, unspellable, `cannot expand the variables in "${unspellable}"`)
  const { connection, used } = expandingInShell(server)
  // Clients hand a server only a few variables unasked.
  const forwarded = used
    .filter((each) => expands(client, 'env', each))
    .map(({ name, fallback }) => [name, fallback === undefined ? `\${${name}}` : `\${${name}:-}`])
  const all = { ...connection.env, ...(Object.fromEntries(forwarded) as Record<string, string>) }
  return {
    ...connection,
    cwd,
    env: mapValues(all, (text) => spell(client, text)),
    named: client.references ? undefined : { env: unique(used.map(({ name }) => name)) },
  }
}

function spellRemote({ job, client, field }: Spelling, server: Connection): Spelled | undefined {
  const unexpanded: string[] = []
  const warn = (at: DataPath, topic: string, problem: string) => {
    const message = `${job.platform.title} ${problem}`
    report(job, { code: 'degraded', field: [...field, ...at], topic, message })
  }
  const loseDefault = (at: DataPath, { name, fallback }: Reference) => {
    if (fallback)
      warn(at, 'default omitted', `has no defaults for variables, so ${name} must be set.`)
  }
  const translate = (at: [Place, ...string[]], text: string) =>
    respell(text, (reference) => {
      const { name, fallback } = reference
      const { references } = client
      if (references && expands(client, at[0], reference)) {
        if (!references.hasDefaults) loseDefault(at, reference)
        return references.spell(name, references.hasDefaults ? fallback : undefined)
      }
      const problem = `cannot expand ${name} here, so`
      if (fallback !== undefined)
        warn(at, 'variable omitted', `${problem} its default is always used.`)
      else {
        const advice =
          at[0] === 'url'
            ? 'Write the address out, or give a default'
            : 'Put the whole value in one upper-case variable'
        warn(at, 'server omitted', `${problem} the server is left out. ${advice}.`)
        unexpanded.push(name)
      }
      return fallback ?? ''
    })

  const named: NonNullable<Spelled['named']> = {}
  let headers: Record<string, string> | undefined
  for (const [key, text] of Object.entries(server.headers ?? {})) {
    const isBearer = /^authorization$/i.test(key) && /^Bearer /i.test(text)
    const [only, ...more] = partsOf(isBearer ? text.slice('Bearer '.length) : text)
    if (client.references || typeof only !== 'object' || more.length > 0) {
      headers = { ...headers, [key]: translate(['headers', key], text) }
      continue
    }
    loseDefault(['headers', key], only)
    if (isBearer) named.bearer = only.name
    else named.headers = { ...named.headers, [key]: only.name }
  }
  const url = translate(['url'], server.url ?? '')
  return unexpanded.length === 0 ? { transport: server.transport, url, headers, named } : undefined
}

/** `undefined`, with a report, where the client could not connect. */
export function spellServer(spelling: Spelling, server: Connection): Spelled | undefined {
  return (server.transport === 'stdio' ? spellLocal : spellRemote)(spelling, server)
}
