import type { Check } from '../model/check.ts'

export const validYaml: Check = {
  name: 'valid-yaml',
  description: 'Require frontmatter, YAML and JSON that parse',
  severity: 'error',
  recommended: 'error',
  fixable: true,
  suggests: true,
  run: ({ document }) => document.block?.problems ?? [],
}
