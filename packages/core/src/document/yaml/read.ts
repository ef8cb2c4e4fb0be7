import { isData } from '../../model/data.ts'
import type { Finding, Range, TextEdit } from '../../model/document.ts'
import { applyEdits, offsetBefore } from '../edits.ts'
import type { Reading } from '../reading.ts'
import { readGeneral } from './general.ts'
import { correctMisreadings } from './misreadings.ts'
import { noBreakRepair } from './no-break-spaces.ts'
import { findRepairs } from './repairs.ts'
import { readSimple } from './simple.ts'

function shifted<T extends Range>(range: T, by: number): T {
  return { ...range, start: range.start + by, end: range.end + by }
}

function readWith(text: string, range: Range, edits: TextEdit[]): Reading {
  // The library does not take a lone carriage return for a line break.
  const source = applyEdits(text.slice(range.start, range.end), edits).replace(/\r(?!\n)/g, '\n')
  const before = offsetBefore(edits)
  const origin = (offset: number) => Math.min(range.start + before(offset), range.end)
  const root = readSimple(source, origin)
  return root ? { root, problems: [] } : readGeneral(source, origin, text)
}

function readRepaired(text: string, range: Range): Reading {
  let reading = readWith(text, range, [])
  let repairs: Finding[] = []
  if (!reading.root) {
    const found = findRepairs(text.slice(range.start, range.end))
    const edits = found.flatMap(({ fix = [] }) => fix)
    if (edits.length > 0) reading = readWith(text, range, edits)
    repairs = found.map((repair) => ({
      ...repair,
      range: shifted(repair.range, range.start),
      fix: repair.fix?.map((edit) => shifted(edit, range.start)),
    }))
  }
  // While the block's structure is in doubt, so is every repair: only the errors are reported.
  if (!reading.root) return reading
  const repaired = new Set(repairs.map((repair) => repair.range.start))
  return {
    root: reading.root,
    problems: [...repairs, ...reading.problems],
    misreadings: correctMisreadings(text, reading.root, repaired),
  }
}

export function readYaml(text: string, range: Range): Reading {
  const reading = readRepaired(text, range)
  // In YAML that reads as fields, a no-break space may be meant.
  const repair = isData(reading.root?.data) ? undefined : noBreakRepair(text, range)
  const again = repair && readRepaired(applyEdits(text, repair.fix!), range)
  return again?.root ? { ...again, problems: [repair!, ...again.problems] } : reading
}
