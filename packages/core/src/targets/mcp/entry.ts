// Adds one server to a client's settings, for whatever kind of source names it.
import { defined, type Data, type DataPath } from '../../model/data.ts'
import type { Connection } from '../../model/extension.ts'
import { withOverrides } from '../format.ts'
import { addEntry, report, type Job } from '../job.ts'
import { fitsCommand, fitsToml } from '../unwritable.ts'
import { MCP_CLIENTS, type McpClient } from './clients.ts'
import { spellServer } from './spelling.ts'

export function clientOf({ platform }: Job): McpClient {
  return MCP_CLIENTS[platform.id] ?? MCP_CLIENTS.generic!
}

/** Reports what the client will make of a server, and says whether it is worth writing. */
function vet(job: Job, name: string, server: Connection, field: DataPath): boolean {
  const { title, id } = job.platform
  const { reserved, names, live, lacksSse } = clientOf(job)
  const warn = (at: DataPath, topic: string, problem: string) =>
    report(job, {
      code: 'degraded',
      field: [...field, ...at],
      topic,
      message: `${title} ${problem}`,
    })
  if (reserved?.includes(name)) {
    const message = `${title} keeps the name "${name}" for a server of its own. Rename this one.`
    report(job, {
      code: 'target-limits',
      field,
      topic: 'reserved name',
      message,
      severity: 'error',
    })
  }
  if (names && !names.pattern.test(name))
    warn([], 'server name', `${names.otherwise}. Rename "${name}".`)
  const { command, args = [], env = {}, cwd, url, headers = {} } = server
  const text = [command, ...args, ...Object.values(env), cwd, url, ...Object.values(headers)].join(
    '\n',
  )
  const literal = live?.exec(text)?.[0]
  if (literal)
    warn([], 'literal text expanded', `expands ${literal}, which other clients pass on as it is.`)
  const ofPlugin = /\$\{(?:user_config\.[^{}]*|CLAUDE_PLUGIN_DATA)\}/.exec(text)?.[0]
  if (ofPlugin && id !== 'claude-plugin') {
    warn(
      [],
      'server omitted',
      `has no ${ofPlugin}, so "${name}" is left out. Use an environment variable.`,
    )
    return false
  }
  if (!lacksSse || server.transport !== 'sse') return true
  warn(
    ['transport'],
    'server omitted',
    `cannot connect over SSE, so "${name}" is left out. Use the server's HTTP address.`,
  )
  return false
}

/**
 * Adds one server to the platform's settings, and says whether it could. `field` is where the model
 * has the server, for reports. `extras` are keys in the client's own spelling.
 */
export function addMcpServer(
  job: Job,
  name: string,
  server: Connection,
  field: DataPath = [],
  extras: Data = {},
): boolean {
  const client = clientOf(job)
  if (!fitsCommand(job, field, server) || !vet(job, name, server, field)) return false
  const spelled = spellServer({ job, client, field }, server)
  if (!spelled) return false
  const value = defined(withOverrides(client.entry(spelled), extras))
  if (client.isToml && !fitsToml(job, field, [name, value])) return false
  addEntry(job, client.path, { at: [...client.at, name], value, mode: 'set' })
  if (client.byHand) {
    report(job, {
      code: 'degraded',
      field,
      topic: 'servers to add by hand',
      message: `${job.platform.title} may not load a project's servers. "${name}" is in ${job.prefix}${client.path}. ${client.byHand}`,
    })
  }
  return true
}
