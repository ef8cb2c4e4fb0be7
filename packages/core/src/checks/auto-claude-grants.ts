// What a V2 file gains in its `autoClaude` section, besides the version.
import { findFences } from '../document/index.ts'
import { dataOf, isData } from '../model/data.ts'
import { blocksOf, type Block, type Document } from '../model/document.ts'

/** The capability matrix of the AIOX V3 specification. */
const MATRIX = new Map<string, Record<string, string[]>>([
  ['pm', { specPipeline: ['canGather', 'canWrite'] }],
  ['architect', { specPipeline: ['canAssess'], execution: ['canCreatePlan', 'canCreateContext'] }],
  ['analyst', { specPipeline: ['canResearch'], memory: ['canExtractPatterns'] }],
  [
    'dev',
    {
      execution: ['canExecute', 'canVerify'],
      recovery: ['canTrack', 'canRollback'],
      memory: ['canCaptureInsights'],
    },
  ],
  [
    'qa',
    { specPipeline: ['canCritique'], execution: ['canVerify'], qa: ['canReview', 'canFixRequest'] },
  ],
  ['devops', { worktree: ['canCreate', 'canMerge', 'canCleanup'] }],
])

const TASK_FIELDS = {
  deterministic: ['true', 'false'],
  elicit: ['true', 'false'],
  composable: ['true', 'false'],
  complexity: ['simple', 'standard', 'complex'],
}

/** YAML lines. An agent whose id cannot be read is granted nothing. */
export function agentGrants({ data }: Block): string[] {
  const id = isData(data) && isData(data.agent) ? data.agent.id : undefined
  const groups = (typeof id === 'string' && MATRIX.get(id)) || {}
  return Object.entries(groups).flatMap(([group, flags]) => [
    `${group}:`,
    ...flags.map((flag) => `  ${flag}: true`),
  ])
}

function valuesIn(text: string, { data, range }: Block, key: string): unknown[] {
  if (!isData(data)) {
    const line = new RegExp(`^${key}:[ \\t]+(\\w+)[ \\t]*(?:#.*)?$`, 'gm')
    return [...text.slice(range.start, range.end).matchAll(line)].map((match) => match[1])
  }
  const task = dataOf(data.task)
  return [data[key], task[key]].filter((value) => value !== undefined)
}

/** Lines such as `**Elicit**: true` above the first section, where they speak of the whole task. */
function valuesInLead(text: string, key: string): unknown[] {
  const end = Math.min(text.search(/^## |(?![^])/m), findFences(text)[0]?.outer.start ?? Infinity)
  const line = new RegExp(`^\\*\\*${key}(?:\\*\\*:|:\\*\\*)[ \\t]*(\\w+)[ \\t]*$`, 'gim')
  return [...text.slice(0, end).matchAll(line)].map((match) => match[1])
}

/** YAML lines for the fields that the task states, and never contradicts. */
export function taskGrants(document: Document): string[] {
  const { text } = document
  return Object.entries(TASK_FIELDS).flatMap(([key, allowed]) => {
    const stated = blocksOf(document).flatMap((block) => valuesIn(text, block, key))
    const words = [...stated, ...valuesInLead(text, key)].map((value) =>
      typeof value === 'string' || typeof value === 'boolean' ? String(value).toLowerCase() : '',
    )
    const word = allowed.find((each) => words.length > 0 && words.every((one) => one === each))
    return word ? [`${key}: ${word}`] : []
  })
}
