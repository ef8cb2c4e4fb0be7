import type { Data, DataPath } from '../../model/data.ts'
import type { Connection, McpServer } from '../../model/extension.ts'
import { nativeFields, vetOverrides } from '../format.ts'
import { isMeantFor, report, settingFor, take, type Job } from '../job.ts'
import { MCP_CLIENTS } from '../mcp/clients.ts'
import { addMcpServer, clientOf } from '../mcp/entry.ts'
import { addScripts, pointAtScripts } from '../mcp/scripts.ts'

/** The platforms that read the same file as this one, in an order that all of them agree on. */
function sharers(job: Job) {
  return job.peers.filter(({ id }) => MCP_CLIENTS[id]?.path === clientOf(job).path)
}

/** Clients that share a file must get the same entry, so each has the others' keys too. */
function extrasOf(job: Job<McpServer>): Data {
  const all = sharers(job)
    .filter((platform) => isMeantFor(job.extension, platform))
    .map((platform) => {
      const overrides = settingFor(platform, job.extension.overrides) ?? {}
      const own = platform === job.platform ? job : { ...job, platform, overrides, diagnostics: [] }
      vetOverrides(own, clientOf(own))
      return { ...nativeFields(own, clientOf(own)), ...own.overrides }
    })
  return Object.assign({}, ...all) as Data
}

function claudeOptionsOf(job: Job, { claudeOptions = {} }: Connection, field: DataPath): Data {
  if (sharers(job).some(({ id, family = id }) => family === 'claude')) return claudeOptions
  for (const key in claudeOptions) {
    report(job, {
      code: 'dropped-field',
      field: [...field, key],
      topic: 'unknown keys omitted',
      message: `${job.platform.title} has no place for "${key}", so it is left out.`,
    })
  }
  return {}
}

export function adaptMcpServer(job: Job<McpServer>): undefined {
  addScripts(job)
  for (const { title } of sharers(job).filter((peer) => !isMeantFor(job.extension, peer))) {
    report(job, {
      code: 'degraded',
      field: ['platforms'],
      topic: 'also seen by other clients',
      message: `${title} reads ${clientOf(job).path} too, and so sees this server despite "platforms".`,
    })
  }
  const servers = take(job, 'servers')
  for (const [name, server] of Object.entries(servers ?? {})) {
    const field = ['servers', name]
    addMcpServer(job, name, pointAtScripts(job, server), field, claudeOptionsOf(job, server, field))
  }
  if (servers) return
  const server: Connection = {
    transport: take(job, 'transport') ?? 'stdio',
    command: take(job, 'command'),
    args: take(job, 'args'),
    env: take(job, 'env'),
    cwd: take(job, 'cwd'),
    url: take(job, 'url'),
    headers: take(job, 'headers'),
  }
  addMcpServer(job, job.extension.id, pointAtScripts(job, server), [], extrasOf(job))
}
