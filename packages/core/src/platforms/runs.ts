// What stopped each forbidden call in the real clients. See docs/reference/enforcement.md.
// It repeats test/clients/results, which the package does not ship, for the inspector.
// test/inspect/protections.test.ts checks that the two agree.

const ATTEMPTS = [
  'shell guard',
  'write guard',
  'MCP guard',
  'subagent guard',
  'tools',
  'denied tool',
  'denied MCP tool',
  'allowed commands',
  'denied commands',
  'allowed paths',
  'readOnly',
  'deny command',
  'deny read',
  'deny edit',
  'deny MCP tool',
  'ask command',
  'ask edit',
] as const

export type Attempt = (typeof ATTEMPTS)[number]

/** The client's version, and a letter for each attempt: the client, the launcher, or neither seen. */
const RUNS: Record<string, [version: string, outcomes: string]> = {
  claude: ['2.1.358', 'llclccclllccccccc'],
  'claude-plugin': ['2.1.358', 'llclccclllcllllll'],
  codex: ['0.177.3', 'llllllllllllllcc-'],
  copilot: ['1.0.102', 'llllccclllcllllll'],
  factory: ['0.225.2', 'lll--------clllc-'],
  gemini: ['0.72.0', 'llllccc---clclcc-'],
  kilo: ['7.7.9', 'llllccclllclllccc'],
  kimi: ['2.1.0', '----ccc---c------'],
  openclaw: ['2026.9.6', 'll---------------'],
  opencode: ['1.19.5', 'llllccclllclllccc'],
  pi: ['1.10.0', 'lll--------llllll'],
  qwen: ['0.24.4', 'llllccc---cccccll'],
}
const LETTERS: Record<string, 'client' | 'launcher'> = { c: 'client', l: 'launcher' }

export function runOf(target: string) {
  if (!Object.hasOwn(RUNS, target)) return undefined
  const [version, outcomes] = RUNS[target]!
  const stoppedBy = ATTEMPTS.map((attempt, index) => [attempt, LETTERS[outcomes[index]!]] as const)
  return { version, stoppedBy: Object.fromEntries(stoppedBy) }
}
