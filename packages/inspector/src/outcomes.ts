import type { InspectedCell, CellOutcome } from '../../core/src/index.ts'
import { h } from './dom.ts'

export const OUTCOMES: Record<CellOutcome, { sign: string; label: string; meaning: string }> = {
  carried: { sign: '✓', label: 'carried', meaning: 'Everything arrives as it was written.' },
  adapted: { sign: '≈', label: 'adapted', meaning: 'Everything arrives, some in another form.' },
  lost: { sign: '▼', label: 'lost', meaning: 'Something is left out or not enforced.' },
  error: { sign: '✕', label: 'error', meaning: 'It cannot be built until the error is fixed.' },
  absent: { sign: '–', label: 'not for it', meaning: 'The source is not meant for this target.' },
}

type Marked = Pick<InspectedCell, 'outcome' | 'isMinor'>

export function signOf({ outcome, isMinor }: Marked): string {
  return isMinor ? '▽' : OUTCOMES[outcome].sign
}

export function classOf({ outcome, isMinor }: Marked): string {
  return `mark ${outcome}${isMinor ? ' minor' : ''}`
}

export function mark(cell: Marked): HTMLElement {
  return h('span', { class: classOf(cell), 'aria-hidden': true }, signOf(cell))
}
