// The registry of rules, and how a build runs them.
import type { Diagnostic } from '../types/diagnostic.ts'
import type { LintRule, RuleContext } from '../types/lint.ts'
import type { Source } from '../types/source.ts'
import { consistentTools } from './consistent-tools.ts'
import { descriptionLength } from './description-length.ts'
import { kebabCaseId } from './kebab-case-id.ts'
import { nameMatchesFolder } from './name-matches-folder.ts'
import { noBrokenReference } from './no-broken-reference.ts'
import { noContradiction } from './no-contradiction.ts'
import { noDuplicateId } from './no-duplicate-id.ts'
import { noEmptyBody } from './no-empty-body.ts'
import { noExpandedText } from './no-expanded-text.ts'
import { noLiteralSecret } from './no-literal-secret.ts'
import { noMisreadValue } from './no-misread-value.ts'
import { noMissingScript } from './no-missing-script.ts'
import { noUndeclaredKey } from './no-undeclared-key.ts'
import { noUndeclaredMemory } from './no-undeclared-memory.ts'
import { noUnknownKey } from './no-unknown-key.ts'
import { packageMembers } from './package-members.ts'
import { noIgnoredPermission, noShadowedPermission, validPermission } from './permissions.ts'
import { requireAutoClaude } from './require-auto-claude.ts'
import { requireDescription } from './require-description.ts'
import { requireFrontmatter } from './require-frontmatter.ts'
import { requireSkillName } from './require-skill-name.ts'
import { requireVersion } from './require-version.ts'
import { skillFileName } from './skill-file-name.ts'
import { skillLimits } from './skill-limits.ts'
import { targetLimits, validOverrides } from './target-findings.ts'
import { teamSize } from './team-size.ts'
import { validAutoClaude } from './valid-auto-claude.ts'
import { validClientValue } from './valid-client-value.ts'
import { validComposition } from './valid-composition.ts'
import { validDefaultConfig } from './valid-default-config.ts'
import { validGlob } from './valid-glob.ts'
import { noIgnoredHookKey, validHook } from './valid-hook.ts'
import { validPlatforms } from './valid-platforms.ts'
import { missingPath, validPlugin } from './valid-plugin.ts'
import { validSchema } from './valid-schema.ts'
import { validServer } from './valid-server.ts'
import { validToolName } from './valid-tool-name.ts'
import { validTopology } from './valid-topology.ts'
import { validVariables } from './valid-variables.ts'
import { validVersion } from './valid-version.ts'
import { validYaml } from './valid-yaml.ts'

export const RULES: LintRule[] = [
  validYaml,
  noMisreadValue,
  validSchema,
  requireDescription,
  teamSize,
  validAutoClaude,
  requireAutoClaude,
  kebabCaseId,
  nameMatchesFolder,
  requireSkillName,
  skillFileName,
  skillLimits,
  noUnknownKey,
  noUndeclaredKey,
  validClientValue,
  validGlob,
  noContradiction,
  noEmptyBody,
  requireFrontmatter,
  noExpandedText,
  validVersion,
  descriptionLength,
  requireVersion,
  noDuplicateId,
  noBrokenReference,
  packageMembers,
  validDefaultConfig,
  validTopology,
  noUndeclaredMemory,
  validToolName,
  consistentTools,
  validPlatforms,
  targetLimits,
  validOverrides,
  noLiteralSecret,
  validVariables,
  validComposition,
  validHook,
  noIgnoredHookKey,
  noMissingScript,
  validServer,
  validPlugin,
  missingPath,
  validPermission,
  noIgnoredPermission,
  noShadowedPermission,
]

export const BUILD_RULES = RULES.filter((rule) => rule.recommended !== 'off' && !rule.lintOnly)

/** Runs the rules of a build, each with its build severity. */
export function runRules(source: Source, context: RuleContext): Diagnostic[] {
  const { document } = source
  const diagnostics: Diagnostic[] = []
  for (const rule of BUILD_RULES) {
    for (const { range, message, topic, severity = rule.severity } of rule.run(source, context)) {
      diagnostics.push({
        severity,
        code: rule.name,
        message,
        path: document.path,
        ...(topic && { topic }),
        ...document.positionAt(range.start),
      })
    }
  }
  return diagnostics
}
