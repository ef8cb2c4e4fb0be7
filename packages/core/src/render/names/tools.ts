// Where a prompt names another client's tools, its words stay and a note says what they mean here.
import { DEFAULT_DIALECT } from '../../platforms/names.ts'
import type { BaseDefinition } from '../../types/definition.ts'
import type { Job } from '../../types/job.ts'
import type { Target } from '../../types/platform.ts'
import { groupBy, unique } from '../../utils/data.ts'
import { matchesInLines, memoizedByText } from '../../utils/matches.ts'
import { memoized, memoizedWeakly, once } from '../../utils/memo.ts'
import { escapeRegExp, flatCopy } from '../../utils/text.ts'
import { code } from '../markdown.ts'
import { asInToolName } from '../mcp/matchers.ts'
import { keptPath } from './kept.ts'
import { isNamesNote, readersOf } from './respell.ts'

const TOOLS_NOTE = "This text names another client's tools."

/** By our name for a tool: what to do without it. No fallback may bypass a tool limit. */
const WITHOUT: Record<string, string | undefined> = {
  AskUserQuestion: 'ask in your reply and wait for the answer',
  TodoWrite: 'keep the list in your replies',
  Agent: 'do that work yourself',
  Skill: "read that skill's SKILL.md",
  WebFetch: 'say what you could not look up',
  WebSearch: 'say what you could not look up',
  EnterPlanMode: 'plan without changing files',
  ExitPlanMode: 'show the plan and wait for approval',
  Bash: undefined,
  Read: undefined,
  Write: undefined,
}

const AGENT_INPUT = 'subagent_type'

/** Claude Code's other words for these tools. */
const SYNONYMS = new Map([
  ...['Task', AGENT_INPUT].map((name) => [name, 'Agent'] as const),
  ...['TaskCreate', 'TaskUpdate', 'TaskList'].map((name) => [name, 'TodoWrite'] as const),
])

/** PascalCase and snake_case names, and the words that "tool" follows. */
const CANDIDATE =
  /(?<![\w/.-])(?:[A-Z][a-z]+(?:[A-Z][a-z]+)+|[a-z]+(?:_[a-z]+)+)\b(?![/-]|\.\w)|\b\w+(?=(?:`|\*\*)? tool\b)/g

/** Every line with a candidate has one of these. */
const ANY_CANDIDATE = /[a-z][A-Z_][a-z]| tool\b/g

/** Each word in the lines with a `hint` that may be a tool's name, and whether it is called a tool. */
function findWords(text: string, hint: RegExp): Map<string, boolean> {
  const words = new Map<string, boolean>()
  for (const { 0: word, index } of matchesInLines(text, hint, CANDIDATE)) {
    const end = index + word.length
    words.set(word, words.get(word) === true || /^[`*]* tool\b/.test(text.slice(end, end + 8)))
  }
  return words
}

/** The name under which a client offers a tool to its model. */
function offeredAs({ family, tools }: Target, tool: string): string | undefined {
  if (family === DEFAULT_DIALECT) return tool
  const name = tools?.offered?.[tool] ?? tools?.calls?.[tool]?.[0] ?? tools?.names[tool]?.[0]
  return name === false ? undefined : name
}

/** The other clients' names that cannot be taken for English. */
const ownNamesIn = memoizedWeakly((registry: Target[]) =>
  groupBy(
    registry.flatMap((target) =>
      Object.keys(WITHOUT).map((tool) => ({ tool, target, name: offeredAs(target, tool) })),
    ),
    ({ name }) => (name?.includes('_') ? name : undefined),
  ),
)

function toolMeant(word: string, isCalledTool: boolean, registry: Target[], dialect: string) {
  const tool = SYNONYMS.get(word) ?? word
  if (Object.hasOwn(WITHOUT, tool) && WITHOUT[tool]) return tool
  // Code has functions of such names too.
  return ownNamesIn(registry)
    .get(word)
    ?.find(({ target }) => isCalledTool || target.family === dialect)?.tool
}

/** By dialect: what every line has in which `toolMeant` knows a word. */
const hintsIn = memoizedWeakly((registry: Target[]) =>
  memoized((dialect: string) => {
    const own = [...ownNamesIn(registry)].flatMap(([name, all]) =>
      name && all.some(({ target }) => target.family === dialect) ? name : [],
    )
    const names = [...Object.keys(WITHOUT), ...SYNONYMS.keys(), ...own]
    const noEnglish = names.filter((name) => /.[A-Z_]/.test(name)).map(escapeRegExp)
    return new RegExp([String.raw` tool\b`, ...noEnglish].join('|'), 'g')
  }),
)

/** What a text says of tools, whoever reads it. */
function findTools(text: string, registry: Target[], dialect: string) {
  return {
    /** Each tool with the words for it. */
    named: once(() => {
      const words = findWords(flatCopy(text), hintsIn(registry)(dialect))
      const byTool = groupBy(words, ([word, isTool]) => toolMeant(word, isTool, registry, dialect))
      return [...byTool].flatMap(([tool, found]) =>
        tool ? { tool, typed: found.map(([word]) => flatCopy(word)) } : [],
      )
    }),
    /** Whether it gives this name too. */
    has: memoized((name: string) => {
      const copy = flatCopy(text)
      return (
        copy.includes(code(name)) ||
        (copy.includes(name) && findWords(copy, ANY_CANDIDATE).has(name))
      )
    }),
    hasServers: flatCopy(text).includes('mcp__plugin_'),
    hasNote: once(() => flatCopy(text).includes(TOOLS_NOTE)),
  }
}

/** Most targets get the same text of a source. */
const toolsIn = memoizedWeakly((registry: Target[]) =>
  memoizedWeakly(({ dialect }: BaseDefinition) =>
    memoizedByText((text) => findTools(text, registry, dialect)),
  ),
)

function explain(tool: string, typed: string[], readers: Target[], isShared: boolean): string {
  const byName = groupBy(readers, (target) => offeredAs(target, tool))
  const known = [...byName].flatMap(([name, targets]) => {
    const where = isShared ? ` in ${targets.map(({ title }) => title).join(' and ')}` : ''
    return name ? code(name) + where : []
  })
  if (byName.has(undefined))
    known.push(`${known.length > 0 ? 'and elsewhere ' : ''}your own tool for that`)
  const without = WITHOUT[tool] ? `; if you have no such tool, ${WITHOUT[tool]}` : ''
  const words = typed.map((word) =>
    word === AGENT_INPUT ? `a call with ${code(word)}` : code(word),
  )
  return `Read ${words.join(' or ')} as ${known.join(', ')}${without}.`
}

/** Claude Code puts a plugin's name into those of its servers' tools, and only while it is a plugin. */
function explainServers({ catalog, target }: Job, body: string): string[] {
  if (target.plugin?.serverName) return []
  const sentences = (catalog?.servers?.() ?? []).flatMap(({ name, written, knownAs }) =>
    knownAs
      .map((plugin) => `mcp__plugin_${asInToolName(plugin)}_${asInToolName(written)}__`)
      .filter((prefix) => body.includes(prefix))
      .map((prefix) => `Read ${code(`${prefix}…`)} as that tool of the MCP server ${code(name)}.`),
  )
  return unique(sentences)
}

/** One line that is true for all of `jobs`, which get `body`. */
export function toolsNote(jobs: Job[], body: string): string | undefined {
  const [job] = jobs as [Job]
  const { definition, target } = job
  if (target.cloud ?? keptPath(definition, target)) return undefined
  const { named, has, hasServers, hasNote } = toolsIn(job.registry)(definition)(body)
  const all = readersOf(jobs)
  const foreign = all.filter(({ family }) => family !== definition.dialect)
  const tools = foreign.length > 0 ? named() : []
  if (tools.length === 0 && !hasServers) return undefined
  const sentences = tools.flatMap(({ tool, typed }) => {
    // An author who gives this client's name too has said it already.
    const readers = foreign.filter((reader) => {
      const name = offeredAs(reader, tool)
      return !name || !has(name)
    })
    return readers.length > 0 ? explain(tool, typed, readers, all.length > 1) : []
  })
  if (hasServers) sentences.push(...explainServers(job, body))
  if (sentences.length === 0 || hasNote()) return undefined
  return [TOOLS_NOTE, ...sentences].join(' ')
}

/** The notes on names and tools in a generated text, each with the blank line before it. */
export function notesIn(text: string): string[] {
  return text
    .split('\n')
    .filter((line) => line.startsWith(TOOLS_NOTE) || isNamesNote(line))
    .map((line) => `\n${line}\n`)
}
