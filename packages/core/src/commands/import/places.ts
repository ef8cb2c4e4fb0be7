import type { Kind } from '../../model/extension.ts'
import type { TargetId } from '../../model/target-ids.ts'

/** A folder where a client reads hand-written definitions of one kind. */
export interface Place {
  folder: string
  target: TargetId
  kind: Kind
  /** The end of a definition's path. */
  ending: RegExp
  /** What replaces it, so that the dialect is still known outside the client's folder. */
  sourceEnding: string
}

const MARKDOWN = /\.md$/i
const SKILL = /(?<=\/)SKILL\.md$/i

const TABLE: [string, TargetId, Kind, RegExp, string?][] = [
  ['.claude/agents', 'claude', 'agent', MARKDOWN],
  ['.claude/skills', 'claude', 'skill', SKILL],
  ['.claude/commands', 'claude', 'command', MARKDOWN],
  ['.claude/rules', 'claude', 'rule', MARKDOWN],
  ['.cursor/agents', 'cursor', 'agent', MARKDOWN],
  ['.cursor/skills', 'cursor', 'skill', SKILL],
  ['.cursor/commands', 'cursor', 'command', MARKDOWN],
  ['.cursor/rules', 'cursor', 'rule', /\.mdc?$/i, '.mdc'],
  ['.github/agents', 'copilot', 'agent', /(?:\.agent)?\.md$/i, '.agent.md'],
  ['.github/skills', 'copilot', 'skill', SKILL],
  ['.github/prompts', 'copilot', 'command', /\.prompt\.md$/i],
  ['.github/instructions', 'copilot', 'rule', /\.instructions\.md$/i],
  ['.agents/skills', 'codex', 'skill', SKILL],
]

export const PLACES = TABLE.map(([folder, target, kind, ending, sourceEnding = '$&']): Place => {
  return { folder, target, kind, ending, sourceEnding }
})

/** Files that people edit by hand, and in which a build owns at most its own part. */
export const OWN_FILES = [
  'CLAUDE.md',
  'AGENTS.md',
  '.cursorrules',
  '.mcp.json',
  '.claude/CLAUDE.md',
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.cursor/hooks.json',
  '.cursor/mcp.json',
  '.github/copilot-instructions.md',
]

export function placesIn(folder: string): Place[] {
  return PLACES.filter((place) => folder === '' || `${place.folder}/`.startsWith(`${folder}/`))
}

/** Undefined for a file that is no definition there. */
export function sourcePathOf(place: Place, file: string): string | undefined {
  const below = file.slice(place.folder.length + 1)
  if (!place.ending.test(below)) return undefined
  return `${place.kind}s/${below.replace(place.ending, place.sourceEnding)}`
}
