import { isData } from '../model/data.ts'
import type { Document } from '../model/document.ts'
import { isTooLong } from '../model/source-size.ts'
import { onlyFaults, type Impostor, type Placement, type Source } from '../model/source.ts'
import { aioxTeam } from './dialects/aiox-team.ts'
import { aiox } from './dialects/aiox.ts'
import { bedrock } from './dialects/bedrock/index.ts'
import { behavior } from './dialects/behavior.ts'
import { claudeHooks } from './dialects/claude-hooks.ts'
import { claudeProject } from './dialects/claude-project.ts'
import { claude } from './dialects/claude.ts'
import { copilot } from './dialects/copilot.ts'
import { cursor, cursorAgent } from './dialects/cursor.ts'
import { hook } from './dialects/hook.ts'
import { ir } from './dialects/ir.ts'
import { m365 } from './dialects/m365/index.ts'
import { mcpServer } from './dialects/mcp-server.ts'
import { openclaw } from './dialects/openclaw.ts'
import { packageManifest } from './dialects/package.ts'
import { team } from './dialects/team.ts'
import { prompt, soul, template } from './dialects/texts.ts'
import { tool } from './dialects/tool.ts'
import { vertex } from './dialects/vertex/index.ts'
import { impostorReason } from './impostors.ts'
import { fullManifest } from './manifest/index.ts'
import type { Reader } from './reader.ts'
import { withSkillFolder } from './skill-folder.ts'

/** The first that recognises a document reads it, so the most general comes last. */
const READERS: Reader[] = [
  ir,
  m365,
  bedrock,
  fullManifest,
  vertex,
  claudeProject,
  packageManifest,
  aioxTeam,
  team,
  mcpServer,
  tool,
  prompt,
  template,
  soul,
  behavior,
  claudeHooks,
  hook,
  aiox,
  copilot,
  cursor,
  cursorAgent,
  openclaw,
  claude,
]

/** Reads one file by itself. `undefined` for an ordinary file that is in no dialect. */
export function readSource(parsed: Document, placement: Placement): Source | Impostor | undefined {
  const reader = READERS.find(
    (each) => each.kinds.includes(placement.kind) && each.recognizes(parsed, placement),
  )
  if (!reader) return undefined
  if (isTooLong(parsed.text)) return { document: parsed, placement }
  const document = reader.withBlocks?.(parsed, placement) ?? parsed
  const impostor = impostorReason(document, placement)
  if (impostor) return { impostor }

  const { block } = document
  const isReadable = !block || block.data === null || isData(block.data)
  if (isReadable || reader.readsBrokenBlocks)
    return withSkillFolder(reader.read(document, placement))
  if (block.data === undefined) return { document, placement }
  const message = 'Expected keys with values here, such as "description".'
  const faults = [{ range: block.range, message }]
  return { document, placement, header: onlyFaults(faults) }
}
