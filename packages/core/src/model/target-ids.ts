export const CODING_TARGET_IDS = [
  'claude',
  'claude-plugin',
  'codex',
  'copilot',
  'cursor',
  'windsurf',
  'opencode',
  'factory',
  'warp',
  'gemini',
  'openclaw',
  'generic',
] as const

export const TARGET_IDS = [...CODING_TARGET_IDS, 'm365', 'bedrock', 'vertex', 'ir'] as const

export type TargetId = (typeof TARGET_IDS)[number]

export const TARGET_ALIASES = {
  'claude-code': 'claude',
  'vertex-ai': 'vertex',
} as const satisfies Record<string, TargetId>

/** Resolves an alias; any other name comes back in lower case. */
export function canonicalTarget(name: string): string {
  const id = name.toLowerCase()
  return Object.hasOwn(TARGET_ALIASES, id) ? TARGET_ALIASES[id as keyof typeof TARGET_ALIASES] : id
}
