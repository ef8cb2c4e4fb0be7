import { stringify } from 'yaml'

const parameters = {
  type: 'object',
  properties: { city: { type: 'string', description: 'Where' }, unit: { enum: ['C', 'F'] } },
  required: ['city'],
}

/** An IR agent with everything that Bedrock has a resource for. */
export const fullAgent = (
  system_prompt = 'Tell sailors what the sea and the wind will do today.\n',
) =>
  JSON.stringify({
    ir_version: '1.0',
    name: 'tides',
    description: 'Forecasts tides and wind. '.repeat(10).trim(),
    persona: { system_prompt, personality_notes: 'Brief', language: 'en' },
    tools: [
      {
        name: 'wind',
        description: 'Wind',
        kind: 'function',
        parameters,
        auth: { type: 'api_key', env_var: 'KEY' },
      },
      {
        name: 'tide',
        description: 'Tide',
        kind: 'openapi',
        endpoint: 'https://example.com',
        parameters,
      },
      {
        name: 'ports',
        description: 'Ports',
        kind: 'openapi',
        endpoint: 'https://example.com/api.json',
      },
      { name: 'code_interpreter', description: 'Sums', kind: 'builtin' },
      { name: 'curl', description: 'Fetches', kind: 'shell' },
    ],
    knowledge: [
      { name: 'charts', kind: 's3', path: 's3://sea-charts/north/' },
      { name: 'logs', kind: 'vector_store' },
    ],
    triggers: [
      { kind: 'cron', id: 'dawn', cron_expr: '0 5 * * 1-5', message: 'Forecast' },
      { kind: 'cron', every: '2h', message: 'Check', enabled: false },
      { kind: 'webhook', webhook_path: '/storm' },
    ],
    constraints: {
      guardrails: ['Never guess'],
      topic_restrictions: ['Smuggling'],
      required_bins: ['curl'],
    },
  })

export const TEAM = {
  'agents/lookout.md': '---\nname: lookout\ndescription: Watches\n---\nWatch.\n',
  'agents/pilot.md': '---\nname: pilot\ndescription: Steers\n---\nSteer.\n',
  'teams/crew.yaml': stringify({
    name: 'Crew',
    slug: 'crew',
    description: 'Sails the ship',
    agents: [
      { agent: 'lookout', role: 'lead' },
      { agent: 'pilot', role: 'contributor' },
    ],
  }),
}
