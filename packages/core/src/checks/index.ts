import type { Check, CheckContext } from '../model/check.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import type { Source } from '../model/source.ts'
import { nameMatchesFolder } from './name-matches-folder.ts'
import { noMisreadValue } from './no-misread-value.ts'
import { requireDescription } from './require-description.ts'
import { validSchema } from './valid-schema.ts'
import { validYaml } from './valid-yaml.ts'

export const CHECKS: Check[] = [
  validYaml,
  noMisreadValue,
  validSchema,
  requireDescription,
  nameMatchesFolder,
]

/** Runs the checks of a build, each with its build severity. */
export function checkSource(source: Source, context: CheckContext): Diagnostic[] {
  const { document } = source
  return CHECKS.filter((check) => check.recommended !== 'off' && !check.lintOnly).flatMap((check) =>
    check.run(source, context).map(({ range, message, severity = check.severity }) => ({
      severity,
      code: check.name,
      message,
      path: document.path,
      ...document.positionAt(range.start),
    })),
  )
}
