import type { Check } from '../model/check.ts'
import { blocksOf } from '../model/document.ts'

export const noMisreadValue: Check = {
  name: 'no-misread-value',
  description: 'Disallow values that YAML reads as something other than what was typed',
  severity: 'warning',
  recommended: 'error',
  fixable: true,
  suggests: true,
  run: ({ document }) => blocksOf(document).flatMap((block) => block.misreadings),
}
