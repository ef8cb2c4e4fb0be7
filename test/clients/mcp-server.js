// A server that answers only if its variables arrived, so that "connected" proves that they did.
import readline from 'node:readline'

const { PROBE_TOKEN, RENAMED, DEFAULTED } = process.env
const received = [PROBE_TOKEN, RENAMED, DEFAULTED, ...process.argv.slice(2)]
const value = "it's a; value"
const expected = [value, `as ${value}`, 'fall back', `--token=${value}`]
if (JSON.stringify(received) !== JSON.stringify(expected)) {
  console.error(`Received ${JSON.stringify(received)}`)
  process.exit(1)
}

const tool = {
  name: 'ping',
  description: 'Answers.',
  inputSchema: { type: 'object', properties: {} },
}
const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'probe', version: '1.0.0' },
  }),
  'tools/list': () => ({ tools: [tool] }),
  ping: () => ({}),
}

for await (const line of readline.createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  if (id === undefined) continue
  const result = results[method]?.(params)
  const answer = result ? { result } : { error: { code: -32601, message: 'Method not found' } }
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
}
