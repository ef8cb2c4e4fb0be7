// Text copied from a web page has no-break spaces where YAML needs ordinary ones.
import type { Finding, Range } from '../../model/document.ts'
import { warning } from '../reading.ts'

const NO_BREAK = '\u00a0'
/** A line's indentation and dashes, and the gap after its key. */
const STRUCTURE = /^[ \u00a0-]*(?:[\p{L}_$][\p{L}\p{N}_-]*:[ \u00a0]+)?/gmu

/** One fix for them all. It changes no offset. */
export function noBreakRepair(text: string, { start, end }: Range): Finding | undefined {
  const fix = [...text.slice(start, end).matchAll(STRUCTURE)]
    .filter(([lead]) => lead.includes(NO_BREAK))
    .map(({ 0: lead, index }) => ({
      start: start + index + lead.indexOf(NO_BREAK),
      end: start + index + lead.length,
      text: lead.slice(lead.indexOf(NO_BREAK)).replaceAll(NO_BREAK, ' '),
    }))
  const message = 'This is a no-break space, which YAML takes for text. Use an ordinary space.'
  return fix[0] && warning({ start: fix[0].start, end: fix[0].start + 1 }, message, fix)
}
