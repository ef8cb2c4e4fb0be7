import { unique } from '../../model/data.ts'
import type { Diagnostic } from '../../model/diagnostic.ts'
import type { Config } from '../../model/options.ts'
import type { Original } from './original.ts'

/** What changes for the user, and what the config lacks. */
export function notices(
  imported: Original[],
  { targets, install }: Pick<Config, 'targets' | 'install'>,
): Diagnostic[] {
  const lacking = unique(imported.map(({ place }) => place.target))
    .filter((target) => !targets.includes(target))
    .map(
      (target) =>
        `The config does not build ${target}, so its files are copied but not taken over. Add "${target}" to "targets" in agentmill.config.json and import again.`,
    )
  if (!install && imported.length > 0)
    lacking.push('Add "install": true to agentmill.config.json, so that every build installs.')
  return [
    ...imported.flatMap(renaming),
    ...lacking.map((message): Diagnostic => ({
      severity: 'warning',
      code: 'import-config',
      message,
    })),
  ]
}

function renaming({ path, place, id }: Original): Diagnostic[] {
  const name = path
    .slice(place.folder.length + 1)
    .replace(place.ending, '')
    .replaceAll('/', ':')
  if (place.kind !== 'command' || name === id) return []
  const message = `The command ${name} will be called ${id}. Update whatever mentions it.`
  return [{ severity: 'warning', code: 'renamed', message, path }]
}
