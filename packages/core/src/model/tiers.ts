import { inKnownCase } from './spelling.ts'

/** Claude Code's words for a model, which the option `models` maps for other targets. */
export const MODEL_TIERS = ['haiku', 'sonnet', 'opus', 'fable', 'inherit']

/** A tier in lower case. Any other model's id stays as typed. */
export function inTierCase(model: string): string {
  return inKnownCase(MODEL_TIERS, model)
}
