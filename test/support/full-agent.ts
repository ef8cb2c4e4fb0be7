const object = (properties, required) => ({ type: 'object', properties, required })

/** An IR agent that uses every field, and every kind of tool, auth, knowledge and trigger. */
// prettier-ignore
export const FULL_AGENT = {
  ir_version: '1.0',
  name: 'harbor-guide',
  description: 'Plans arrivals at a small harbor: tides, berths, fees and notices to mariners.',
  version: '2.1.0',
  author: 'Harbor Office',
  homepage: 'https://harbor.example.com/guide',
  persona: {
    system_prompt: 'You help skippers plan an arrival.\n\n## Tides\n\nCheck the tide before you offer a berth.\n',
    personality_notes: 'Brief and calm.',
    language: 'en-GB',
    sections: { tides: 'Check the tide before you offer a berth.' },
  },
  tools: [
    {
      name: 'get_tide', description: 'Gives the height of the tide.', kind: 'function',
      parameters: object({
        port: { type: 'string', description: 'The name of the port' },
        unit: { type: 'string', enum: ['m', 'ft'], default: 'm' },
        hours: { type: 'array', items: { type: 'integer' } },
      }, ['port']),
      auth: { type: 'api_key', env_var: 'TIDE_KEY', notes: 'Ask the office for a key.' },
    },
    {
      name: 'berths', description: 'Books berths.', kind: 'openapi',
      endpoint: 'https://harbor.example.com/openapi.json',
      auth: { type: 'oauth2', scopes: ['berths.write'] },
    },
    {
      name: 'notices', description: 'Searches notices to mariners.', kind: 'mcp',
      endpoint: 'https://harbor.example.com/mcp',
      auth: { type: 'bearer', env_var: 'NOTICES_TOKEN' },
    },
    { name: 'radio', description: 'Calls a vessel.', kind: 'mcp', auth: { type: 'config_key', config_key: 'channels.radio' } },
    { name: 'bash', description: 'Runs the fee calculator.', kind: 'shell', platform_availability: ['openclaw', 'claude-code'] },
    { name: 'WebSearch', description: 'Finds forecasts.', kind: 'builtin', auth: { type: 'none' } },
    { name: 'logbook', description: 'Keeps the log.', kind: 'unknown', auth: { type: 'basic', env_var: 'LOG_LOGIN' } },
  ],
  knowledge: [
    { name: 'fees', kind: 'file', path: 'knowledge/fees.md', description: 'Fees by length.', format: 'markdown', load_mode: 'always' },
    { name: 'charts', kind: 'directory', path: 'knowledge/charts', format: 'text', load_mode: 'on_demand' },
    { name: 'rules', kind: 'url', path: 'https://harbor.example.com/rules', format: 'html' },
    { name: 'pilots', kind: 'vector_store', path: 'pilot-books', load_mode: 'indexed' },
    { name: 'vessels', kind: 'database', path: 'postgres://db.example.com/vessels' },
    { name: 'surveys', kind: 's3', path: 's3://harbor-surveys/depths', format: 'pdf' },
  ],
  triggers: [
    {
      id: 'morning', kind: 'cron', cron_expr: '30 6 * * 1-5', message: "List today's arrivals.",
      session_target: 'isolated', enabled: true,
      delivery: { mode: 'announce', channel: 'slack', to: '#harbor', account_id: 'office' },
    },
    { id: 'gauge', kind: 'cron', every: '2h', message: 'Read the tide gauge.', enabled: false },
    { id: 'booking', kind: 'webhook', webhook_path: '/booking', message: 'Confirm the booking.' },
    { id: 'hail', kind: 'message', event_name: 'hail' },
    { id: 'storm', kind: 'event', event_name: 'storm.warning', message: 'Warn the skippers.' },
    { id: 'plan', kind: 'manual', message: 'Plan my arrival.' },
  ],
  constraints: {
    supported_os: ['linux', 'darwin'],
    required_bins: ['curl'],
    any_required_bins: ['jq', 'yq'],
    required_config_keys: ['channels.radio'],
    guardrails: ['no-navigation-orders'],
    topic_restrictions: ['customs advice'],
    max_instruction_chars: 4000,
  },
  install: [
    { id: 'brew', kind: 'brew', formula: 'jq', bins: ['jq'], label: 'Install jq' },
    { id: 'apt', kind: 'apt', package: 'jq' },
    { id: 'go', kind: 'go', module: 'example.com/yq@latest' },
    { id: 'script', kind: 'script', script_url: 'https://harbor.example.com/install.sh' },
  ],
  metadata: {
    source_platform: 'openclaw',
    target_platforms: ['bedrock', 'vertex-ai', 'copilot'],
    created_at: '2026-01-05T08:00:00Z',
    updated_at: '2026-02-05T08:00:00Z',
    source_file: 'skills/harbor-guide/SKILL.md',
    emoji: '⚓',
    tags: ['sailing'],
    platform_extensions: { office: { desk: 4 } },
  },
}

/** The agent with its knowledge, as the files of a project. */
export const FULL_PROJECT = {
  'agents/harbor-guide.json': FULL_AGENT,
  'agents/knowledge/fees.md': '# Fees\n\nTwo pounds a metre for each night.\n',
  'agents/knowledge/charts/approach.txt': 'Keep the green buoy to starboard.\n',
}
