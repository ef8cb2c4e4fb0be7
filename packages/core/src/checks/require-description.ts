import type { Check } from '../model/check.ts'
import { firstLine } from '../model/source.ts'

export const requireDescription: Check = {
  name: 'require-description',
  description: 'Require a description wherever a model chooses by it',
  severity: 'warning',
  recommended: 'error',
  fixable: true,
  run({ document, extension, header }) {
    if (!header || (extension?.kind !== 'agent' && extension?.kind !== 'skill')) return []
    const written = header.data.description
    // A value of another type is for `valid-schema` to report.
    const isBlank = written === undefined || (typeof written === 'string' && !written.trim())
    if (!isBlank) return []

    const range = header.locate(['description'])?.key ?? firstLine(document)
    const missing = `This ${extension.kind} has no ${document.block ? 'description' : 'frontmatter'}`
    const advice = 'Add a "description" that says what it does and when to use it.'
    return extension.description
      ? [{ range, message: `${missing}, so its opening words describe it. ${advice}` }]
      : [{ range, message: `${missing}, and no text to describe it. ${advice}`, severity: 'error' }]
  },
}
