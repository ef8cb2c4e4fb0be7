export { formatDiagnostics } from './diagnostics.ts'
export { formatSummary } from './summary.ts'
export { formatDiffs } from './diffs.ts'
export { formatSections, formatTotals, verdictsToJson } from './verdicts.ts'
