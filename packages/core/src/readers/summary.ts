/** The specification's limit for a description. */
const LONGEST = 500

const FENCE = /^ {0,3}(`{3,}|~{3,})/
const HEADING = /^ {0,3}#{1,6}\s+(.*)/
/** Lists, tables, tags, images, rules, indented code, and labels such as `**Version:** 2`. */
const NOT_PROSE =
  /^(?:\s*(?:[-*+]\s|\d+[.)]\s|[|<@]|\[?!\[|!`|[-*_=]{3,}\s*$|\*\*[^*]+(?::\*\*|\*\*:))| {4}|\t)/

/** A description in the body's own words: its first paragraph, or else its title. */
export function summarize(body: string): string {
  const { paragraph, title } = opening(body)
  return shorten(paragraph || title)
}

export function opening(body: string): { paragraph: string; title: string } {
  const lines: string[] = []
  let title = ''
  let fence: string | undefined
  let isInComment = false
  let isInOtherBlock = false
  for (const [line] of body.matchAll(/^.*$/gm)) {
    const marker = FENCE.exec(line)?.[1]
    const heading = HEADING.exec(line)?.[1]
    if (fence) {
      if (marker?.startsWith(fence)) fence = undefined
    } else if (isInComment || line.startsWith('<!--')) {
      isInComment = !line.includes('-->')
    } else if (marker || heading !== undefined || !line.trim() || NOT_PROSE.test(line)) {
      if (lines.length > 0) break
      fence = marker
      title ||= heading?.trim() ?? ''
      isInOtherBlock = NOT_PROSE.test(line)
    } else if (!isInOtherBlock) {
      lines.push(line.replace(/^\s*>/, '').trim())
    }
  }
  return { paragraph: lines.join(' ').trim(), title }
}

function shorten(text: string): string {
  if (text.length <= LONGEST) return text
  const head = text.slice(0, LONGEST)
  const sentenceEnd = head.lastIndexOf('. ')
  if (sentenceEnd > 0) return head.slice(0, sentenceEnd + 1)
  return `${head.replace(/\s+\S*$|.$/u, '')}…`
}
