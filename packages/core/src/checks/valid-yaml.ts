import type { Check } from '../model/check.ts'
import { blocksOf } from '../model/document.ts'
import { unquotedCommandKeys } from './command-keys.ts'

export const validYaml: Check = {
  name: 'valid-yaml',
  description: 'Require frontmatter, YAML and JSON that parse',
  severity: 'error',
  recommended: 'error',
  fixable: true,
  suggests: true,
  run: ({ document, placement }) =>
    blocksOf(document).flatMap((block) => [
      ...block.problems,
      ...(placement.kind === 'agent' ? unquotedCommandKeys(document.text, block) : []),
    ]),
}
