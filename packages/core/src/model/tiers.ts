/** Claude Code's words for a model, which the option `models` maps for other targets. */
export const MODEL_TIERS = ['haiku', 'sonnet', 'opus', 'fable', 'inherit']

/** A tier in lower case. Any other model's id stays as typed. */
export function inTierCase(model: string): string {
  const lower = model.toLowerCase()
  return MODEL_TIERS.includes(lower) ? lower : model
}
