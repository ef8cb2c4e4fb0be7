import type { SchemaOptions } from '../document/schema.ts'
import type { Diagnostic, Position } from '../model/diagnostic.ts'
import { TARGET_ALIASES } from '../model/target-ids.ts'

export const CONFIG_RULES: SchemaOptions = { strict: true, aliases: TARGET_ALIASES }

export type Place = Position & { path: string }

export function invalidOption(message: string, place?: Place): Diagnostic {
  return { severity: 'error', code: 'invalid-option', message, ...place }
}
