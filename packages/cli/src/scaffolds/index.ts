import type { Kind } from '../../../core/src/index.ts'
import { packageOf, team } from './groups.ts'
import { agent, command, prompt, rule, skill, soul, task, template } from './instructions.ts'
import { behavior, hook, mcpServer, tool } from './runtime.ts'
import type { Scaffold } from './scaffold.ts'

export const SCAFFOLDS: Record<Kind, Scaffold> = {
  ...{ agent, skill, command, rule, task, prompt, template, soul, team, behavior, hook, tool },
  'mcp-server': mcpServer,
  framework: packageOf('framework'),
  addon: packageOf('addon'),
}
