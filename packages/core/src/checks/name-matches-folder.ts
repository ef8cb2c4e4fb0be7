import type { Check } from '../model/check.ts'
import { isKebabCase } from '../model/names.ts'
import { firstLine } from '../model/source.ts'

export const nameMatchesFolder: Check = {
  name: 'name-matches-folder',
  description: "Require a skill's name to be that of its folder",
  severity: 'warning',
  recommended: 'warn',
  run({ document, placement, extension, header }) {
    const name = header?.data.name
    if (extension?.kind !== 'skill' || !placement.folder || typeof name !== 'string') return []
    if (name === placement.name || !name.trim()) return []
    const advice = isKebabCase(name) ? 'Rename one of them.' : `Write "name: ${extension.id}".`
    return [
      {
        range: header?.locate(['name'])?.value ?? firstLine(document),
        message: `The name "${name}" is not that of its folder, "${placement.name}", as some clients require. It is built as "${extension.id}". ${advice}`,
      },
    ]
  },
}
