import type { Rule } from '../../model/extension.ts'
import { renderFile, settleFields, vetOverrides } from '../format.ts'
import { addFile, addSection, report, take, type Job } from '../job.ts'
import type { RuleFormat } from '../platform.ts'
import { composePrompt } from '../prompt/sections.ts'
import { codeList, paragraphs } from '../syntax/markdown.ts'

const NO_KEYS = { keys: {}, strict: true }

/** `*.{ts,js}` as two globs, for the clients that split their list at every comma. */
export function expandBraces(glob: string): string[] {
  let globs = [glob]
  // Each pass expands one group; the bound keeps a pathological glob from exploding.
  while (globs.length < 256 && globs.some((item) => /\{[^{}]*,[^{}]*\}/.test(item))) {
    globs = globs.flatMap((item) => {
      const group = /\{([^{}]*,[^{}]*)\}/.exec(item)
      if (!group) return [item]
      const [before, after] = [
        item.slice(0, group.index),
        item.slice(group.index + group[0].length),
      ]
      return group[1]!.split(',').map((choice) => before + choice + after)
    })
  }
  return globs
}

export function commaSeparatedGlobs(job: Job<Rule>): string | undefined {
  return take(job, 'paths')?.flatMap(expandBraces).join(',')
}

function emitRuleFile(job: Job<Rule>, format: RuleFormat) {
  vetOverrides(job, format)
  const fields = settleFields(job, format, format.fields(job))
  const prompt = composePrompt(job, take(job, 'body'))
  addFile(job, format.path(job.extension.id), renderFile(job, format, fields, prompt))
}

function emitInstructions(job: Job<Rule>, path: string) {
  vetOverrides(job, NO_KEYS)
  const paths = job.extension.activation === 'paths' ? take(job, 'paths') : undefined
  const prompt = composePrompt(job, take(job, 'body'))
  if (!paths) {
    addSection(job, path, prompt)
    return
  }
  report(job, {
    code: 'degraded',
    field: ['paths'],
    topic: 'scoped rules always loaded',
    message: `${job.platform.title} cannot load a rule by path, so it is always in ${path}, with its scope in words.`,
    severity: 'info',
  })
  const scope = `The next rule applies only to files matching ${codeList(paths)}.`
  addSection(job, path, paragraphs([scope, prompt, '(End of the rule for those files.)']))
}

/** Returns why the rule must become a skill instead, completing "<Platform> …". */
export function tryRule(job: Job<Rule>): string | undefined {
  const { rule, instructions } = job.platform
  const activation = take(job, 'activation')
  if (rule?.activations.includes(activation)) emitRuleFile(job, rule)
  else if (activation === 'model' || activation === 'manual')
    return 'has no rules loaded on request'
  else if (instructions) emitInstructions(job, instructions.path)
  else return 'loads no instructions unasked'
  return undefined
}
