import { replaceWord } from '../document/field-edits.ts'
import type { Check } from '../model/check.ts'
import { isKebabCase } from '../model/names.ts'

export const nameMatchesFolder: Check = {
  name: 'name-matches-folder',
  description: "Require a skill's name to be that of its folder",
  severity: 'warning',
  recommended: 'warn',
  suggests: true,
  run({ document, placement, extension, header }) {
    const name = header?.data.name
    if (extension?.kind !== 'skill' || !placement.folder || typeof name !== 'string') return []
    // A name that is no identifier is for `kebab-case-id` to report.
    if (name === placement.name || !isKebabCase(name)) return []
    const range = header?.locate(['name'])?.value
    if (!range) return []
    const mismatch = `The name "${name}" is not that of its folder, "${placement.name}", as some clients require. It is built as "${extension.id}".`
    if (!isKebabCase(placement.name)) return [{ range, message: `${mismatch} Rename the folder.` }]
    const edits = replaceWord(document, range, placement.name)
    const suggestions = [{ description: `Change to "${placement.name}"`, edits }]
    return [{ range, message: `${mismatch} Rename one of them.`, suggestions }]
  },
}
