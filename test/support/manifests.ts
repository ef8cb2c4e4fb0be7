/** The least `metadata` that each type of manifest can be built with. */
export const METADATA = {
  agent: { role: 'Gardener', model: { tier: 'haiku' }, tools: ['Read', 'Write', 'Task'] },
  command: { template: 'utility' },
  skill: { triggerPhrases: ['water the beds'] },
  hook: { event: 'pre-bash', command: 'echo dry' },
  tool: { category: 'custom', executable: 'hose' },
  'mcp-server': {
    mcpVersion: '1.0',
    transport: 'stdio',
    capabilities: { tools: true, resources: true, prompts: true, sampling: true, logging: true },
    sourceType: 'cli',
    sourceCommand: 'weather --serve',
  },
  framework: { domain: 'gardens', includes: {} },
  addon: { entry: {}, provides: {} },
  template: { format: 'markdown', sections: ['soil'] },
  prompt: { category: 'gardens', purpose: 'Plan the beds', useWhen: ['In spring'] },
  soul: { scope: 'project', sections: ['worldview'] },
  behavior: { triggerPhrases: ['water the beds'] },
  team: {
    agents: [
      { agent: 'digger', role: 'lead' },
      { agent: 'weeder', role: 'reviewer' },
    ],
  },
}

const USUAL = {
  skill: '.{platform}/skills/{id}/SKILL.md',
  behavior: '.{platform}/behaviors/{id}/BEHAVIOR.md',
  soul: '.{platform}/SOUL.md',
  'mcp-server': '.{platform}/mcp/{id}.json',
  framework: '.aiwg/frameworks/{id}/',
  addon: '.aiwg/addons/{id}/',
}

/** A valid full manifest with the id `garden`. `metadata` and `deployment` are merged. */
export function manifest(type, { metadata = {}, deployment = {}, ...fields } = {}) {
  return {
    id: 'garden',
    type,
    name: 'Garden Care',
    description: 'Looks after the garden.',
    version: '1.0.0',
    capabilities: ['gardening'],
    keywords: ['plants'],
    platforms: { generic: 'full' },
    deployment: { pathTemplate: USUAL[type] ?? '.{platform}/{type}s/{id}.md', ...deployment },
    metadata: { type, ...METADATA[type], ...metadata },
    ...fields,
  }
}
