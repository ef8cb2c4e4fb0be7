// AIOX defines agents and tasks in one `yaml` fence among many. The others are prose.
import { findFences, parseBlock, type Fence } from '../../document/index.ts'
import type { Block, Document, Range } from '../../model/document.ts'
import type { Placement } from '../../model/source.ts'
import type { Spelling } from '../../model/spelling.ts'
import { readAiox } from '../aiox/read.ts'
import { inSpelling, isMarkdown, peek } from '../definition.ts'
import type { Reader } from '../reader.ts'

// Blocks are told by their text, since most definitions do not parse before they are repaired.
const AGENT = /^agent:[ \t]*(?:\{.*\bid:|(?:#.*)?[\r\n]+(?:[ \t#].*[\r\n]+)*?[ \t]+id:)/im
const AGENT_SECTION = /^(?:persona|persona_profile|activation-instructions|autoClaude):/im
const TASK = /^task:(?:\s|$)/im
const TASK_ATTRIBUTE = /^[ \t]*(?:respons(?:[aá]\u0301?vel|ible)|atomic_layer|\**entrada\**):/im
const TASK_SHAPE = /^task:[ \t]*(?:[\w-]+\(.*\)|[\r\n]+(?:[ \t#].*[\r\n]+)*?[ \t]+name:)/im
const AUTO_CLAUDE = /^auto[-_]?claude:/im
const KEYS: Spelling = [
  ...['task', 'activation-instructions', 'persona_profile', 'core_principles'],
  {
    agent: ['name', 'id', 'title', 'icon', 'whenToUse'],
    persona: ['role', 'style', 'identity', 'focus', 'core_principles'],
    dependencies: ['tasks', 'templates', 'checklists', 'tools'],
    commands: ['name', 'description', 'args', 'visibility'],
  },
]
const AIOX_TREE = /(?:^|\/)\.?aio[xs]-core\//

/** The content of a `yaml` fence, or of one that this fence swallowed because it was left open. */
function yamlIn(text: string, { info, content, outer }: Fence): Range[] {
  // A sample that is nested on purpose has a shorter marker than the fence around it.
  const marker = /`+|~+/.exec(text.slice(outer.start, content.start))![0]
  const opening = new RegExp(`^${marker}ya?ml[ \\t]*(?:\\r\\n?|\\n)`, 'gim')
  const inner = [...text.slice(content.start, content.end).matchAll(opening)].at(-1)
  const own = /^ya?ml(?:\s|$)/i.test(info) ? [content] : []
  if (!inner) return own
  return [...own, { start: content.start + inner.index + inner[0].length, end: content.end }]
}

/** Where the definition is, and then a separate `autoClaude` if there is one. */
function definingRanges(document: Document, { kind, declared }: Placement): Range[] {
  const { text, block, path } = document
  const holds = (pattern: RegExp) => (range: Range) =>
    pattern.test(text.slice(range.start, range.end))
  if (!(kind === 'agent' ? /^agent:/im : /^(?:task|auto[-_]?claude):/im).test(text)) return []
  const fences = findFences(text).flatMap((fence) => yamlIn(text, fence))
  const ranges = block ? [block.range, ...fences] : fences

  let definition: Range | undefined
  if (kind === 'agent') {
    definition = fences.find(holds(AGENT))
    // The prompt of an agent that has its own frontmatter may well show a sample with an id.
    const isNamed = ['name', 'description'].some((key) => peek(document, key) !== undefined)
    if (!definition || (isNamed && !holds(AGENT_SECTION)(definition))) return []
  } else {
    // Elsewhere, `task:` alone may be a to-do item or a step of a CI pipeline.
    const isExpected = declared || AIOX_TREE.test(path)
    const marks = [TASK_ATTRIBUTE, TASK_SHAPE, AUTO_CLAUDE]
    definition = ranges
      .filter(holds(TASK))
      .find((range) => isExpected || marks.some((mark) => holds(mark)(range)))
  }
  if (definition && holds(AUTO_CLAUDE)(definition)) return [definition]
  const apart = ranges.find((range) => holds(AUTO_CLAUDE)(range) && !holds(AGENT)(range))
  return [definition, apart].filter((range) => range !== undefined)
}

export const aiox: Reader = {
  kinds: ['agent', 'task'],
  recognizes(document, placement) {
    if (!isMarkdown(document)) return false
    const isTask = placement.kind === 'task'
    if (isTask && (placement.declared || AIOX_TREE.test(document.path))) return true
    return definingRanges(document, placement).length > 0
  },
  withBlocks(document, placement) {
    const { text, block: frontmatter } = document
    const blocks = definingRanges(document, placement).map((range): Block =>
      range === frontmatter?.range ? frontmatter : parseBlock(text, range, 'yaml', 'fence'),
    )
    // Two horizontal rules with the definition between them are no frontmatter.
    if (frontmatter && blocks.every(({ range }) => range.start > frontmatter.range.end)) {
      blocks.push(frontmatter)
    }
    const [block, ...otherBlocks] = blocks
    return inSpelling({ ...document, block, otherBlocks }, KEYS)
  },
  readsBrokenBlocks: true,
  read: readAiox,
}
