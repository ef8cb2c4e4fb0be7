// For each type of manifest: the dialect that reads it, and that dialect's keys for its metadata.
import { isData, type Data } from '../../model/data.ts'
import type { Kind } from '../../model/extension.ts'
import { behavior } from '../dialects/behavior.ts'
import { claude } from '../dialects/claude.ts'
import { hook } from '../dialects/hook.ts'
import { mcpServer } from '../dialects/mcp-server.ts'
import { packageManifest } from '../dialects/package.ts'
import { team } from '../dialects/team.ts'
import { prompt, soul, template } from '../dialects/texts.ts'
import { tool } from '../dialects/tool.ts'
import type { Reader } from '../reader.ts'
import type { Draft, Extras } from './draft.ts'
import { translateServer } from './server.ts'

interface ManifestType {
  reader: Reader
  /** The keys of `metadata` that the dialect spells the same. */
  keys: string
  translate?(draft: Draft): Extras | undefined
}

const CLAUDE_MODEL = /claude|haiku|sonnet|opus/i
const MEMBER_KINDS = ['agents', 'commands', 'skills', 'hooks', 'templates', 'prompts']

/** A Claude model id holds for Claude Code alone, so that other targets still map the tier. */
function translateAgent({ take, put }: Draft): Extras | undefined {
  const tier = ['metadata', 'model', 'tier']
  const override = ['metadata', 'model', 'override']
  const id = take(override)
  const isClaudes = typeof id === 'string' && CLAUDE_MODEL.test(id)
  put('model', id && !isClaudes ? override : tier)
  return isClaudes
    ? { fields: { overrides: { value: { claude: { model: id } }, at: override } } }
    : undefined
}

function translateSkill({ take }: Draft): Extras | undefined {
  const at = ['metadata', 'references']
  const written = take(at)
  if (!Array.isArray(written) || written.length === 0) return undefined
  const value = written.filter((each): each is Data => isData(each))
  return {
    fields: { references: { value, at } },
    files: value.flatMap(({ path }, index) =>
      typeof path === 'string' ? [{ file: path, field: ['references', index, 'path'] }] : [],
    ),
  }
}

function translateHook({ peek, put }: Draft): Extras | undefined {
  if (peek(['metadata', 'command']) !== undefined) return undefined
  // The dialect insists on a command, and its other rules still apply.
  put('command', ['metadata', 'command'], 'true')
  return { lack: 'This hook has nothing to run, so it is not built. Add "command" to "metadata".' }
}

function renaming(key: string, path: string[]) {
  return ({ put }: Draft): undefined => {
    put(key, path)
  }
}

function packageOf(list: string, keys: string): ManifestType {
  return {
    reader: packageManifest,
    keys,
    translate({ put }): undefined {
      for (const key of ['type', 'memory', 'requires']) put(key, [key])
      for (const kind of MEMBER_KINDS) put(kind, ['metadata', list, kind])
    },
  }
}

export const TYPES: Partial<Record<Kind, ManifestType>> = {
  agent: {
    reader: claude,
    keys: 'role tools maxTools canDelegate readOnly workflow expertise responsibilities',
    translate: translateAgent,
  },
  command: {
    reader: claude,
    keys: 'arguments options argumentHint allowedTools model successCriteria',
    translate: renaming('steps', ['metadata', 'executionSteps']),
  },
  skill: {
    reader: claude,
    keys: 'namespace triggerPhrases autoTrigger autoTriggerConditions tools inputRequirements outputFormat',
    translate: translateSkill,
  },
  hook: {
    reader: hook,
    keys: 'event command priority filter timeout canModify canBlock configSchema',
    translate: translateHook,
  },
  tool: {
    reader: tool,
    keys: 'executable manPage aliases relatedTools platformNotes installHint verificationStatus lastVerified',
  },
  'mcp-server': { reader: mcpServer, keys: '', translate: translateServer },
  framework: packageOf('includes', 'domain configSchema defaultConfig'),
  addon: packageOf('provides', 'entry'),
  template: { reader: template, keys: 'format variables sections targetArtifact' },
  prompt: { reader: prompt, keys: 'purpose useWhen variables requiredContext' },
  soul: { reader: soul, keys: 'scope targetAgent sections companions estimatedTokens' },
  behavior: { reader: behavior, keys: 'triggerPhrases inputs hooks scripts manifest mode' },
  team: {
    reader: team,
    keys: 'dispatch agents use_cases handoffs sdlc_phases max_context_agents overlap_resolution',
    translate: renaming('slug', ['id']),
  },
}
