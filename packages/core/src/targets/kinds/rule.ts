import type { Rule } from '../../model/extension.ts'
import { renderFile, settleFields, vetOverrides } from '../format.ts'
import { addFile, addSection, report, take, type Job } from '../job.ts'
import type { RuleFormat } from '../platform.ts'
import { composePrompt } from '../prompt/sections.ts'
import { addToCommonFile, ruleHost, usesCommonFile } from '../sharing/instructions.ts'
import { codeList, paragraphs } from '../syntax/markdown.ts'
import type { SkillRequest } from './skill.ts'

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

function instructionText(job: Job<Rule>): string {
  vetOverrides(job, NO_KEYS)
  const paths = job.extension.activation === 'paths' ? take(job, 'paths') : undefined
  const prompt = composePrompt(job, take(job, 'body'))
  if (!paths) return prompt
  const { title, rule } = job.platform
  const why = rule ? 'shares AGENTS.md with a client that cannot' : 'cannot'
  report(job, {
    code: 'degraded',
    field: ['paths'],
    topic: 'scoped rules always loaded',
    message: `${title} ${why} load a rule by path, so this one is always loaded, with its scope in words.`,
    severity: 'info',
  })
  const scope = `The next rule applies only to files matching ${codeList(paths)}.`
  return paragraphs([scope, prompt, '(End of the rule for those files.)'])
}

function asSkill(job: Job<Rule>, reason: string): SkillRequest {
  const manual = job.extension.activation === 'manual' ? { modelInvocable: false } : {}
  return { job: { ...job, extension: { ...job.extension, ...manual } }, reason }
}

export function adaptRule(job: Job<Rule>): SkillRequest | undefined {
  const activation = take(job, 'activation')
  const isOnRequest = activation === 'model' || activation === 'manual'
  const { rule, instructions } = isOnRequest ? job.platform : ruleHost(job)
  if (!isOnRequest && usesCommonFile(job, activation === 'paths')) {
    addToCommonFile(job, instructionText(job))
  } else if (rule?.activations.includes(activation)) emitRuleFile(job, rule)
  else if (isOnRequest) return asSkill(job, 'has no rules loaded on request')
  else if (instructions) addSection(job, instructions.path, instructionText(job))
  else return asSkill(job, 'loads no instructions unasked')
  return undefined
}
