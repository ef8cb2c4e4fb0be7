// An MCP server with one tool: JSON-RPC, a message a line.
import { createInterface } from 'node:readline'

const HOLIDAYS = '1 January, 25 April, 1 May, 10 June, 25 December'

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'holidays', version: '1.0.0' },
  }),
  ping: () => ({}),
  'tools/list': () => ({
    tools: [
      {
        name: 'closed_days',
        description: 'Lists the days on which every clinic is closed.',
        inputSchema: { type: 'object', properties: {} },
      },
    ],
  }),
  'tools/call': () => ({ content: [{ type: 'text', text: HOLIDAYS }] }),
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  if (id === undefined) continue
  const answer = METHODS[method]
    ? { result: METHODS[method](params) }
    : { error: { code: -32601, message: 'No such method' } }
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
}
