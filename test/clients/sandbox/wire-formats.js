// The least that each API must answer. A string is an event stream; anything else is sent as JSON.
export const WIRE_FORMATS = [
  { route: /\/messages(\?|$)/, reply: anthropicMessages },
  { route: /\/chat\/completions/, reply: openaiChat },
  { route: /\/responses/, reply: openaiResponses },
  { route: /generateContent/i, reply: geminiContent },
]

const data = (value) => `data: ${JSON.stringify(value)}\n\n`
const event = (type, fields) => `event: ${type}\n${data({ type, ...fields })}`

function anthropicMessages({ body, call }) {
  const block = call ? { type: 'tool_use', id: 'toolu_1', ...call } : { type: 'text', text: 'ok' }
  const stop = { stop_reason: call ? 'tool_use' : 'end_turn' }
  const usage = { input_tokens: 1, output_tokens: 1 }
  const id = `msg_${Date.now()}`
  const message = { id, type: 'message', role: 'assistant', model: body.model, usage }
  if (!body.stream) return { ...message, content: [block], ...stop }
  const emptyBlock = call ? { ...block, input: {} } : { ...block, text: '' }
  const delta = call
    ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
    : { type: 'text_delta', text: 'ok' }
  return [
    event('message_start', { message: { ...message, content: [] } }),
    event('content_block_start', { index: 0, content_block: emptyBlock }),
    event('content_block_delta', { index: 0, delta }),
    event('content_block_stop', { index: 0 }),
    event('message_delta', { delta: stop, usage }),
    event('message_stop'),
  ].join('')
}

const openaiFunction = ({ name, input }) => ({ name, arguments: JSON.stringify(input) })

function openaiChat({ body, call }) {
  const content = call
    ? { tool_calls: [{ index: 0, id: 'call_1', type: 'function', function: openaiFunction(call) }] }
    : { content: 'ok' }
  const message = { role: 'assistant', ...content }
  const finish = { finish_reason: call ? 'tool_calls' : 'stop' }
  const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 }
  const head = { id: 'chat_1', created: 1, model: body.model }
  const reply = (object, choice) => ({ ...head, object, choices: [{ index: 0, ...choice }] })
  if (!body.stream) return { ...reply('chat.completion', { message, ...finish }), usage }
  return [
    data(reply('chat.completion.chunk', { delta: message, finish_reason: null })),
    data({ ...reply('chat.completion.chunk', { delta: {}, ...finish }), usage }),
    'data: [DONE]\n\n',
  ].join('')
}

function openaiResponses({ call }) {
  const content = [{ type: 'output_text', text: 'ok' }]
  const item = call
    ? { type: 'function_call', id: 'fc_1', call_id: 'call_1', ...openaiFunction(call) }
    : { type: 'message', id: 'msg_1', role: 'assistant', content }
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 }
  return [
    event('response.created', { response: { id: 'resp_1' } }),
    event('response.output_item.done', { output_index: 0, item }),
    event('response.completed', { response: { id: 'resp_1', usage } }),
  ].join('')
}

function geminiContent({ call, url }) {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: 'ok' }
  const reply = {
    candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
    usageMetadata: { totalTokenCount: 2 },
  }
  return url.includes('stream') ? data(reply) : reply
}
