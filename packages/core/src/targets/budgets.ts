// Limits on all of a platform's output together, which no single job can see.
import type { Output, Section } from '../model/artifact.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import type { Tree } from './job.ts'
import { describeOverrun, limitFor, sizeOf } from './limits.ts'

function checkInstructions(tree: Tree, outputs: Output[]): Diagnostic[] {
  const { platform, prefix } = tree
  const { path, limit: documented } = platform.instructions ?? {}
  const limit = documented && limitFor(tree, documented)
  const output = limit && outputs.find((item) => item.path === `${prefix}${path}`)
  if (!output || !('share' in output) || output.share.format !== 'markdown') return []
  // Our block's markers count too.
  let size = 200
  const past: Section[] = []
  for (const section of output.share.sections) {
    size += sizeOf(section.text, limit) + 1
    if (size > limit.max) past.push(section)
  }
  const sources = past.map((section) => section.sources[0])
  if (sources.length === 0) return []
  const { severity, text } = describeOverrun(size, limit, platform.title)
  const message = `${path} ${text}. Past the limit: ${sources.join(', ')}. Shorten the rules, or turn some into skills.`
  const place = { path: sources[0], line: 1, column: 1, target: platform.id }
  return [{ severity, code: 'target-limits', message, ...place }]
}

function checkListing({ platform, prefix }: Tree, outputs: Output[]): Diagnostic[] {
  const { listing, folders } = platform.skill
  if (listing === undefined) return []
  const { length } = outputs.filter(
    ({ path }) =>
      path.endsWith('/SKILL.md') &&
      folders.some((folder) => path.startsWith(`${prefix}${folder}/`)),
  )
  if (length <= listing) return []
  const message = `${platform.title} lists about ${listing} skills and hides the rest; this build gives it ${length}. Build fewer sources for it, with "include", "exclude" or a source's "platforms".`
  return [{ severity: 'warning', code: 'listing-budget', message, target: platform.id }]
}

export function checkBudgets(tree: Tree, outputs: Output[]): Diagnostic[] {
  return [...checkInstructions(tree, outputs), ...checkListing(tree, outputs)]
}
