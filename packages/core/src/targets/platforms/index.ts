import type { TargetId } from '../../model/target-ids.ts'
import { bedrock } from '../cloud/bedrock/index.ts'
import { m365 } from '../cloud/m365/index.ts'
import { vertex } from '../cloud/vertex/index.ts'
import type { Platform } from '../platform.ts'
import { claude, claudePlugin } from './claude.ts'
import { codex } from './codex.ts'
import { copilot } from './copilot.ts'
import { cursor } from './cursor.ts'
import { factory } from './factory.ts'
import { gemini } from './gemini.ts'
import { openclaw } from './openclaw.ts'
import { opencode } from './opencode.ts'
import { generic } from './standard.ts'
import { warp } from './warp.ts'
import { windsurf } from './windsurf.ts'

export const PLATFORMS: Record<Exclude<TargetId, 'ir'>, Platform> = {
  claude,
  'claude-plugin': claudePlugin,
  codex,
  copilot,
  cursor,
  windsurf,
  opencode,
  factory,
  warp,
  gemini,
  openclaw,
  generic,
  m365,
  bedrock,
  vertex,
}
