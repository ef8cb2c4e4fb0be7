// Finds the words of a text that may name a definition. `indexNames` resolves them.
import type { Mention, PlacedMention } from '../../types/names.ts'
import { findFences, type Fence } from '../../utils/markdown.ts'
import { matchesInLines } from '../../utils/matches.ts'
import { once } from '../../utils/memo.ts'
import { hasOtherLetters } from '../../utils/names.ts'
import { flatCopy } from '../../utils/text.ts'

const ASCII_WORD = String.raw`[A-Za-z0-9](?:[\w-]*\w)?`
const WORD = String.raw`[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}_-]*[\p{L}\p{M}\p{N}_])?`
const LATIN = String.raw`[\p{sc=Latin}\d_\u0300-\u036f]`
const OTHER = String.raw`[^\P{L}\p{sc=Latin}]`
const PART = String.raw`(?:(?<!${LATIN})${LATIN}+(?!${LATIN})|(?<!${OTHER}|\p{M})${OTHER}(?:${OTHER}|[\p{M}\d])*(?!${OTHER}|\p{M}))`
/** Some scripts have no spaces, so in a sentence a word ends where the script changes. */
const WORD_IN_TEXT = `${PART}(?:-+${PART})*`
const nameOf = (word: string) => `${word}(?::${word})*`
/** What follows makes it no part of a longer name, a path, a file's name or an address. */
const END = String.raw`(?![\w/@=]|-[\w*<{]|[.:?]\w|:[<{*$])`
const QUOTE = '\\\\?["\'`]'

function patternOf(word: string, inText: string, flags: string): RegExp {
  const name = nameOf(word)
  const forms = [
    String.raw`\b(?<call>Agent|Task|Skill)\((?<list>${name}(?:, *${name})*)(?=\)| \*\))`,
    String.raw`\b(?:sub)?agent_type(?:${QUOTE})? *[:=] *(?:${QUOTE})?(?<agent>${nameOf(inText)})${END}`,
    String.raw`\b(?:Skill\(|skill"? *[:=] *)${QUOTE}(?<skill>${name})(?=${QUOTE})`,
    String.raw`(?<![^\s\x60"'(\[|*“（「、，：])/(?<slash>${nameOf(inText)}(?:/${inText})*)${END}`,
    String.raw`(?<![\w./:=@#\\-])(?<qualified>${ASCII_WORD}(?::${inText})+)${END}`,
    String.raw`(?<![\w./:@$#\\-])(?<prose>${inText})(?=(?:\x60|\*\*)? (?:(?:sub-?)?agent|skill)s?\b|\x60|\*\*)`,
  ]
  return new RegExp(forms.join('|'), flags)
}

const IN_ASCII = patternOf(ASCII_WORD, ASCII_WORD, 'g')
/** Takes as long to compile as a small project takes to build. */
const inAnyScript = once(() => patternOf(WORD, WORD_IN_TEXT, 'gu'))
const ASCII_PART = String.raw`(?<!\w)\w+(?!\w)`
/** The same as `inAnyScript`, for a line whose words are all in ASCII. */
const inPlainLine = once(() => patternOf(ASCII_WORD, `${ASCII_PART}(?:-+${ASCII_PART})*`, 'g'))
const IN_OTHER_WORD = /(?![\x20-\x7f])[\p{L}\p{N}\u0300-\u036f]|[\w-]\p{M}/u

function patternFor(text: string): (line: string) => RegExp {
  const isInAscii = once(() => !hasOtherLetters(text))
  return (line) =>
    isInAscii() ? IN_ASCII : IN_OTHER_WORD.test(line) ? inAnyScript() : inPlainLine()
}

/** Every line with a mention has one of these. They start at punctuation, which is quick to find. */
const HINT = new RegExp(
  [
    String.raw`\((?<=(?:Agent|Task|Skill)\()`,
    '_type',
    String.raw`[:=](?<=skill"? *.)`,
    String.raw`/(?<![^\s\x60"'(\[|*“（「、，：]/)[\w\x80-\uffff]`,
    String.raw`:(?<=\w:)[\w\x80-\uffff]`,
    String.raw`-[\w\x80-\uffff]+(?:\x60|\*\*| (?:sub|agent|skill))`,
    String.raw`[\x60*] (?:sub|agent|skill)`,
  ].join('|'),
  'g',
)

const RUNNER =
  /\b(?:p?npm|yarn|bun|npx|deno|rake|mise|nx|turbo|composer|artisan|gradlew?|mvn|docker)(?: (?:run|run-script|task|exec|pull|push|-[\w-]+))* ["']?$/
const BEFORE_PATH =
  /(?:\b(?:GET|POST|PUT|PATCH|DELETE|HEAD|cd|ls|mkdir) +[`"']?|\]\(|\]: |=["']|\w\(["'`]|\b(?:path|url|route|href)"?: *["']?)$/
const AFTER_PATH = /^[`"']? (?:route|endpoint|page|path|URL|directory|folder)s?\b/
/** How far the words around a name are read. */
const REACH = 60

const holdsCode = ({ info }: Fence) => !/^(?:markdown|md|text|txt|plaintext)?$/i.test(info)

function isCommand(name: string, before: string, after: string, isInCode: () => boolean): boolean {
  // `**/name` is a glob, unless the stars are closed again.
  if (before.endsWith('*') && !/^[^\n]*\*/.test(after)) return false
  if (name.includes(':')) return true
  if (BEFORE_PATH.test(before) || AFTER_PATH.test(after)) return false
  // In code, one plain word after a slash is more often a path.
  return /[_-]/.test(name) || /(?:^|\n)[\s>$#*\d.-]*$/.test(before) || !isInCode()
}

function inProse(name: string, before: string, after: string): Mention | undefined {
  const isMarked = ['`', '**'].some((mark) => before.endsWith(mark) && after.startsWith(mark))
  const noun = /^(?:`|\*\*)? (?:sub-?)?(agent|skill)/.exec(after)?.[1] as Mention['wants']
  // Any two signs will do: "the review agent" and `review` are ordinary English.
  const signs = [isMarked, noun, name.includes('-')].filter(Boolean)
  return signs.length > 1 ? { name, form: 'prose', wants: noun ?? 'agent' } : undefined
}

/** In the order of the text. */
export function findMentions(text: string): PlacedMention[] {
  const found: PlacedMention[] = []
  const fences = once(() => findFences(text).filter(holdsCode))
  for (const { 0: whole, groups = {}, index } of matchesInLines(text, HINT, patternFor(text))) {
    const { call, list, agent, skill, slash, qualified, prose } = groups
    const typed = (list ?? agent ?? skill ?? slash ?? qualified ?? prose)!
    const end = index + whole.length
    const start = end - typed.length
    const before = text.slice(Math.max(0, index - REACH), index)
    const after = text.slice(end, end + REACH)
    const add = (mention?: Mention, at = start) =>
      mention &&
      found.push({
        ...mention,
        name: flatCopy(mention.name),
        start: at,
        end: at + mention.name.length,
      })
    if (prose) add(inProse(prose, before, after))
    else if (qualified) {
      // As a key, it is a script of a package.json.
      if (!RUNNER.test(before) && !after.startsWith('":')) add({ name: typed, form: 'qualified' })
    } else if (slash) {
      const isInCode = () => fences().some(({ outer }) => outer.start <= index && index < outer.end)
      if (isCommand(slash, before, after, isInCode))
        add({ name: slash, form: 'slash', wants: 'skill' })
    } else {
      const wants = (skill ?? call === 'Skill') ? 'skill' : 'agent'
      for (const { 0: name, index: at } of typed.matchAll(/[^, ]+/g))
        add({ name, form: 'value', wants }, start + at)
    }
  }
  return found
}

const inMatcher = once(
  () =>
    new RegExp(
      String.raw`(?<=^|[|,(^ ]|\(\?:)(?:(?<plugin>${WORD}):(?:\.[*+])?|${nameOf(WORD)})(?=$|[|,)$ ])`,
      'gu',
    ),
)

/** The names in a hook's matcher. `plugin:.*` gives `plugin:*`. */
export function findInMatcher(matcher: string, wants: Mention['wants']): PlacedMention[] {
  return [...matcher.matchAll(inMatcher())].map(({ 0: typed, groups, index }) => ({
    name: groups?.plugin ? `${groups.plugin}:*` : typed,
    form: 'value',
    wants,
    start: index,
    end: index + typed.length,
  }))
}
