// The remote MCP servers of a harness: the project's, and those that the agent names itself.
// https://docs.aws.amazon.com/bedrock-agentcore/latest/devguide/harness-tools.html
import type { McpServer } from '../../kinds/mcp-server/index.ts'
import { readOptions } from '../../kinds/mcp-server/options.ts'
import { accessOf, type Access } from '../../render/access.ts'
import type { CloudAgent } from '../../render/cloud.ts'
import { degrade, drop, isMeantFor, markCarried, startJob, widen } from '../../render/job.ts'
import { nativeField, waiveFields } from '../../render/leftovers.ts'
import { codeList } from '../../render/markdown.ts'
import { matches, withoutServer } from '../../render/mcp/filter.ts'
import { asInToolName } from '../../render/mcp/matchers.ts'
import { toolRenamer } from '../../render/mcp/tool-names.ts'
import { partsOf } from '../../render/mcp/variables.ts'
import { isSecret } from '../../rules/no-literal-secret.ts'
import type { Definition } from '../../types/definition.ts'
import type { Data, DataPath } from '../../types/document.ts'
import type { Job } from '../../types/job.ts'
import type { Connection } from '../../types/mcp.ts'
import { filled, unique } from '../../utils/data.ts'
import { sourcePaths } from '../../utils/definitions.ts'
import { parseToolName } from '../../utils/tools.ts'
import * as cfn from '../aws/stack.ts'
import {
  addTool,
  askFor,
  newToolName,
  providerArn,
  UNRESTRICTED,
  workloadOf,
  type Harness,
} from './harness.ts'

export interface Server {
  name: string
  connection: Connection
  /** Where its definition has it. */
  field: DataPath
}

function serversIn(definition: McpServer): Server[] {
  if (!('servers' in definition)) {
    const { id, transport = 'stdio', url, headers, native } = definition
    return [{ name: id, connection: { transport, url, headers, claudeOptions: native }, field: [] }]
  }
  return Object.entries(definition.servers).map(([name, connection]) => ({
    name,
    connection,
    field: ['servers', name],
  }))
}

const optionsOf = ({ connection }: Server) => readOptions(connection.claudeOptions ?? {})

/** Completes "<Platform> …". */
function whyUnreachable(server: Server): string | undefined {
  const { transport, url = '', headers = {} } = server.connection
  if (transport === 'stdio') return 'cannot start a local server. Host it, and give its URL'
  if (transport === 'sse') return "is not known to connect over SSE. Use the server's HTTP address"
  if (URL.canParse(url) && /^(?:localhost|127\.[\d.]+|\[::1\])$/.test(new URL(url).hostname))
    return 'cannot reach your machine. Host the server, and give its URL'
  if (optionsOf(server).options.oauth)
    return 'signs in with OAuth only behind a gateway of your own'
  // The harness would take `${arn:…}` for a credential, and fills in no client's variable.
  const texts = [url, ...Object.values(headers)].flatMap(partsOf)
  const live = texts.find((part) => typeof part === 'string' && part.includes('${'))
  return live ? 'cannot fill in one of its placeholders. Write each as ${NAME}' : undefined
}

/** Reports what a harness will make of a server, and says whether it can have it. */
export function checkServer(job: Job, server: Server): boolean {
  const { name, field, connection } = server
  const { title } = job.target
  const { options, keyOf, rest, problems } = optionsOf(server)
  const at = field.length > 0 ? field : ['native']
  for (const { key, message, isLimit } of problems)
    drop(job, [...at, key], 'wrong value', `${message}.`, isLimit ? 'error' : 'warning')
  if (options.disabled) {
    const message = `"${name}" is turned off, so no harness gets it.`
    degrade(job, [...at, keyOf.disabled!], 'server turned off', message, 'info')
    return false
  }
  const reason = whyUnreachable(server)
  if (reason) {
    drop(job, field, 'server omitted', `"${name}" is left out: ${title} ${reason}.`)
    return false
  }
  for (const key of [keyOf.startupTimeout, keyOf.toolTimeout, ...Object.keys(rest)]) {
    if (key)
      drop(
        job,
        [...at, key],
        'server settings omitted',
        `${title} has no place for "${key}", so it is left out.`,
      )
  }
  for (const [key, text] of Object.entries(connection.headers ?? {})) {
    const hasDefault = partsOf(text).some(
      (part) => typeof part !== 'string' && part.fallback !== undefined,
    )
    if (!hasDefault && !isSecret(key, text)) continue
    const message = `The header "${key}" comes from a credential provider in ${title}, so ${hasDefault ? 'its default' : 'the value written here'} is left out.`
    degrade(job, [...field, 'headers', key], 'header left to a credential provider', message)
  }
  return true
}

/** For each of the rules that is about the server, the pattern of the tools that it means. */
function toolsIn(job: Job, rules: string[], server: string): string[] {
  const ofServers = rules.filter((rule) => parseToolName(rule).server !== undefined)
  if (ofServers.length === 0) return []
  return ofServers.flatMap(toolRenamer(job)).flatMap((rule) => {
    const { server: named = '', serverTool = '*' } = parseToolName(rule)
    return matches(named, asInToolName(server)) || named === server ? [serverTool] : []
  })
}

/** An agent has the servers of its own package, those of no package, and those that it names. */
function isMeantToHave(
  job: Job<CloudAgent>,
  { allowed, denied }: Access,
  name: string,
  home?: string,
) {
  const { package: own, allowedTools = [], usedTools = [] } = job.definition
  if (toolsIn(job, denied, name).includes('*')) return false
  if (allowed) return toolsIn(job, allowed, name).length > 0
  const sharing = job.catalog
    ?.servers?.()
    .find((each) => each.name === name && each.package === home)
  const isNear =
    home === undefined || home === own || (own !== undefined && sharing?.knownAs.includes(own))
  return isNear === true || toolsIn(job, [...allowedTools, ...usedTools], name).length > 0
}

const INVOCABLE = ['agent', 'skill', 'command', 'task'] as const

function isUsed(job: Job, name: string): boolean {
  return INVOCABLE.flatMap((kind) => job.catalog?.ofKind(kind) ?? []).some((definition) => {
    const user = startJob<Definition & CloudAgent>(job, definition)
    const access = accessOf(user) ?? UNRESTRICTED
    return (
      isMeantFor(definition, job.target) &&
      isMeantToHave(user, access, name, job.definition.package)
    )
  })
}

/** Reports a server's problems once, on its own definition, instead of for each harness. */
export function checkServers(job: Job<McpServer>) {
  const { definition, target } = job
  const reachable = serversIn(definition).filter((server) => checkServer(job, server))
  for (const { name, field } of reachable.filter((server) => !isUsed(job, server.name))) {
    const message = `No agent has "${name}", so it is left out of ${target.title}. Name mcp__${asInToolName(name)} in an agent's tools.`
    drop(job, field, 'server omitted', message)
  }
  if ('servers' in definition) {
    for (const [name, { problem }] of Object.entries(definition.unusable ?? {}))
      drop(job, ['servers', name], 'server omitted', `"${name}" is left out. ${problem}`)
    markCarried({ ...job, definition }, 'servers', 'unusable', 'files')
  } else {
    markCarried({ ...job, definition }, 'transport', 'url', 'headers')
    for (const key in definition.native) job.carried.add(nativeField(key))
  }
  if (reachable.length === 0) waiveFields(job)
}

const joined = (parts: unknown[]) =>
  parts.length > 1 ? { 'Fn::Join': ['', parts] } : (parts[0] ?? '')

function urlOf(harness: Harness, { name, connection: { url = '' } }: Server) {
  const hidden = (variable: string, about: string, Default?: string) =>
    cfn.ref(askFor(harness, variable, 'Value', about, { NoEcho: true, Default }))
  if (isSecret('', url))
    return hidden(`${name}-url`, `The address of ${name}, which holds a secret`)
  return joined(
    partsOf(url).map((part) =>
      typeof part === 'string'
        ? part
        : hidden(part.name, `${part.name}, in the address of ${name}`, part.fallback),
    ),
  )
}

/** The harness replaces `${<ARN of a provider>}` in a header with its key, when it is invoked. */
function headersOf(harness: Harness, { name: server, connection }: Server): Data | undefined {
  const fromVault = (name: string, holds = name) => {
    const credential = { type: 'apikey', name, holds } as const
    return [
      '${',
      providerArn(harness, credential, workloadOf(harness.name), harness.stack.grants),
      '}',
    ]
  }
  const entries = Object.entries(connection.headers ?? {}).map(([key, text]): [string, unknown] => {
    const parts = isSecret(key, text)
      ? fromVault(`${server}-${key}`, `the whole ${key} header of ${server}`)
      : partsOf(text).flatMap((part) => (typeof part === 'string' ? [part] : fromVault(part.name)))
    // CloudFormation would take a mapping with only this key for a function. Headers have no case.
    return [/^(?:Ref|Condition|Fn::.*)$/.test(key) ? key.toLowerCase() : key, joined(parts)]
  })
  return filled(Object.fromEntries(entries))
}

const overlap = (a: string, b: string) => (matches(a, b) ? [b] : matches(b, a) ? [a] : [])

/** Adds a server with the tools that both it and the agent allow. `field` is the agent's. */
export function addServer(job: Job, harness: Harness, server: Server, field: DataPath): boolean {
  const { access } = harness
  const { enabledTools = ['*'], disabledTools = [] } = optionsOf(server).options
  const own = (tools: string[]) => tools.map((tool) => withoutServer(tool, server.name))
  const listed = filled(toolsIn(job, access.allowed ?? [], server.name)) ?? ['*']
  const denied = unique([...own(disabledTools), ...toolsIn(job, access.denied, server.name)])
  const tools = unique(
    listed.flatMap((a) => own(enabledTools).flatMap((b) => overlap(a, b))),
  ).filter((tool) => !denied.some((rule) => matches(rule, tool)))
  const name = newToolName(harness, server.name)
  const patterns = (tools.includes('*') ? ['*'] : tools).flatMap((tool) => {
    const pattern = tool === '*' ? `@${name}` : `@${name}/${tool}`
    if (pattern.length <= 64 && /^[^/]+$/.test(tool)) return [pattern]
    const message = `AllowedTools cannot hold "${pattern}": an entry has one "/" and 64 characters at most. The tool is left out.`
    drop(job, field, 'tools omitted', message)
    return []
  })
  if (patterns.length === 0) return false
  const mayMeet = (rule: string) => (tool: string) =>
    tool.includes('*') && (rule.includes('*') || matches(tool, rule))
  const unenforced = denied.filter((rule) => tools.some(mayMeet(rule)))
  if (unenforced.length > 0) {
    job.notes.push(`Never use these tools of \`${name}\`: ${codeList(unenforced)}.`)
    const message = `${job.target.title} can allow a server's tools, but cannot deny ${unenforced.join(', ')} of "${server.name}". The prompt states the limit. To enforce it, list the tools to allow.`
    widen(job, field, 'tool limits not fully enforced', message)
  }
  const RemoteMcp = { Url: urlOf(harness, server), Headers: headersOf(harness, server) }
  addTool(harness, 'remote_mcp', name, { RemoteMcp }, patterns)
  return true
}

/** Adds the project's servers that this agent has. Returns their names. */
export function addProjectServers(job: Job<CloudAgent>, harness: Harness): string[] {
  const definitions = job.catalog?.ofKind('mcp-server') ?? []
  return definitions
    .filter((definition) => isMeantFor(definition, job.target))
    .flatMap((definition) =>
      serversIn(definition).flatMap((server) => {
        const isAdded =
          isMeantToHave(job, harness.access, server.name, definition.package) &&
          // Its own job has reported on it.
          checkServer(startJob(job, definition), server) &&
          addServer(job, harness, server, [harness.access.field])
        if (isAdded) job.sources.push(...sourcePaths(definition))
        return isAdded ? [server.name] : []
      }),
    )
}

/** The rules that name a tool of none of `servers`. */
export function withoutServers(job: Job, rules: string[], servers: string[]): string[] {
  return rules.filter((rule) => servers.every((name) => toolsIn(job, [rule], name).length === 0))
}
