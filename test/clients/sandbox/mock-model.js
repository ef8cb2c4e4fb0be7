import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { WIRE_FORMATS } from './wire-formats.js'

/**
 * A model on loopback that records every request and answers "ok". The first request that offers
 * the tool of `toolCall` (`{ name, input }`) gets a call to it, which is how a hook is made to fire.
 */
export async function startMockModel(toolCall) {
  const requests = []
  let pending = toolCall
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined)
    const format = WIRE_FORMATS.find(({ route }) => route.test(request.url))
    if (request.method !== 'POST' || !format || !body) {
      response.writeHead(404, { 'content-type': 'application/json' }).end('{}')
      return
    }
    requests.push(body)
    const call = pending && toolNames(body).includes(pending.name) ? pending : undefined
    if (call) pending = undefined
    const reply = format.reply({ body, call, url: request.url })
    const isStream = typeof reply === 'string'
    response.writeHead(200, { 'content-type': isStream ? 'text/event-stream' : 'application/json' })
    response.end(isStream ? reply : JSON.stringify(reply))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    key: 'dummy-key',
    requests,
    close() {
      server.closeAllConnections()
      server.close()
    },
  }
}

function toolNames(body) {
  return (body.tools ?? [])
    .flatMap((tool) => tool.functionDeclarations ?? tool.tools ?? tool.function ?? tool)
    .map((tool) => tool.name)
}

/** What the client sent back for the tool call, in any of the wire formats. */
export function findToolResult(value) {
  if (!value || typeof value !== 'object') return undefined
  if (value.type === 'tool_result' || value.role === 'tool') return value.content
  if (value.type === 'function_call_output') return value.output
  if (value.functionResponse) return value.functionResponse.response
  return Object.values(value)
    .map(findToolResult)
    .find((found) => found !== undefined)
}
