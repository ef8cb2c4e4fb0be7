const parameters = { type: 'object', properties: { goal: { type: 'string' } } }
const api = (name, auth) => ({
  name,
  description: 'Books a berth.',
  kind: 'openapi',
  endpoint: 'https://harbour.example/berths/{id}',
  parameters,
  auth,
})

/** A project with one IR agent that uses every field. */
export function harbourProject(changes = {}) {
  const agent = {
    ir_version: '1.0',
    name: 'harbour',
    description: 'Plans arrivals at the harbour.',
    version: '1.2.0',
    author: 'Ada',
    homepage: 'https://harbour.example',
    persona: { system_prompt: 'Plan arrivals.', personality_notes: 'Calm.', language: 'fr' },
    tools: [
      { name: 'tide', description: 'Gives the tide.', kind: 'function', parameters },
      api('keyed', { type: 'api_key', env_var: 'PORT_KEY' }),
      api('bearing', { type: 'bearer' }),
      api('signed', { type: 'oauth2', scopes: ['berths'] }),
      { name: 'bash', description: 'Runs commands.', kind: 'shell' },
      {
        name: 'radio',
        description: 'Calls.',
        kind: 'function',
        platform_availability: ['bedrock'],
      },
    ],
    knowledge: [
      { name: 'fees', kind: 'file', path: 'fees.txt', description: 'Fees.', load_mode: 'indexed' },
      { name: 'flags', kind: 'file', path: 'flags.txt', format: 'text', load_mode: 'always' },
      { name: 'charts', kind: 's3', path: 's3://charts' },
    ],
    triggers: [
      { id: 'dawn', kind: 'cron', cron_expr: '0 5 * * 1-5', message: 'List arrivals.' },
      { kind: 'cron', every: '2h', session_target: 'main', delivery: { channel: 'slack' } },
      { kind: 'cron', every: '7m' },
      { kind: 'cron', cron_expr: '0 1 * * *', enabled: false },
      { kind: 'webhook', webhook_path: '/ship' },
      { kind: 'event', event_name: 'storm' },
    ],
    constraints: {
      supported_os: ['linux'],
      required_bins: ['jq'],
      any_required_bins: ['curl', 'wget'],
      required_config_keys: ['port.id'],
      guardrails: ['Never clear a ship.'],
      topic_restrictions: ['customs'],
      max_instruction_chars: 6000,
    },
    install: [{ id: 'brew', kind: 'brew', formula: 'jq' }],
    metadata: { emoji: '⚓', tags: ['sea'] },
    ...changes,
  }
  return {
    'agents/harbour.json': JSON.stringify(agent),
    'agents/fees.txt': 'Ten a night.\n',
    'agents/flags.txt': 'Red means stop.\n',
  }
}
