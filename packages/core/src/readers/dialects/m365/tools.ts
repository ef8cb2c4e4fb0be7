// What other platforms can use of a declarative agent's capabilities and plugins.
import {
  defined,
  isData,
  mappingsIn,
  nonEmptyText,
  valueBelow,
  type Data,
} from '../../../model/data.ts'
import type { IrAuth, IrKnowledge, IrTool } from '../../../model/ir.ts'
import { EMBEDDED } from '../../../model/m365.ts'

const AUTH = new Map<unknown, IrAuth>([
  ['OAuthPluginVault', { type: 'oauth2' }],
  ['ApiKeyPluginVault', { type: 'api_key' }],
])

function parsed(json: unknown): unknown {
  try {
    return JSON.parse(String(json))
  } catch {
    return undefined
  }
}

/** An inline description of one POST is how a function is written. */
function asFunction(api: unknown): Partial<IrTool> | undefined {
  const paths = valueBelow(api, 'paths')
  const [only, ...more] = isData(paths) ? Object.entries(paths) : []
  if (!only || more.length > 0 || !valueBelow(only[1], 'post')) return undefined
  const schema = valueBelow(only[1], 'post', 'requestBody', 'content', 'application/json', 'schema')
  const server = nonEmptyText(mappingsIn(valueBelow(api, 'servers'))[0]?.url)
  return {
    kind: 'function',
    endpoint: server && !server.includes('${{') ? server + only[0] : undefined,
    parameters: isData(schema) ? schema : undefined,
  }
}

export function toolsOfPlugin(plugin: Data): IrTool[] {
  const base = nonEmptyText(plugin.name_for_human) ?? nonEmptyText(plugin.namespace) ?? 'plugin'
  return mappingsIn(plugin.runtimes).map(({ type, auth, spec }, index) => {
    const url = nonEmptyText(valueBelow(spec, 'url'))
    return defined<IrTool>({
      name: index === 0 ? base : `${base}-${index + 1}`,
      description:
        nonEmptyText(plugin.description_for_model) ??
        nonEmptyText(plugin.description_for_human) ??
        base,
      kind: type === 'RemoteMCPServer' ? 'mcp' : type === 'OpenApi' ? 'openapi' : 'unknown',
      endpoint: url?.includes('${{') ? undefined : url,
      auth: AUTH.get(valueBelow(auth, 'type')),
      ...asFunction(parsed(valueBelow(spec, 'api_description'))),
    })
  })
}

/** A capability that is confined to some addresses is knowledge, so that it gets no wider. */
export function readCapabilities(capabilities: Data[]) {
  const tools: IrTool[] = []
  const knowledge: IrKnowledge[] = []
  for (const capability of capabilities) {
    const name = nonEmptyText(capability.name)
    const urls = mappingsIn(capability.sites ?? capability.items_by_url).flatMap(
      ({ url }) => nonEmptyText(url) ?? [],
    )
    knowledge.push(...urls.map((path): IrKnowledge => ({ name: path, kind: 'url', path })))
    if (name && name !== EMBEDDED && urls.length === 0)
      tools.push({ name, description: `The ${name} capability of Microsoft 365.`, kind: 'builtin' })
  }
  return { tools, knowledge }
}
