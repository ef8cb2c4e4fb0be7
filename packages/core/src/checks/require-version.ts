import type { Check } from '../model/check.ts'
import { firstLine } from '../model/source.ts'

export const requireVersion: Check = {
  name: 'require-version',
  description: 'Require a skill to state its version',
  severity: 'warning',
  recommended: 'off',
  run({ document, extension, header }) {
    // The Agent Skills standard has no `version` key, and keeps it under `metadata`.
    if (extension?.kind !== 'skill' || extension.version || extension.metadata?.version) return []
    const range = header?.locate(['version'])?.key ?? firstLine(document)
    return [{ range, message: 'This skill has no version. Add one, such as "version: 1.0.0".' }]
  },
}
