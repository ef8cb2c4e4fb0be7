export { formatDiagnostics } from './diagnostics.ts'
export { formatSummary } from './summary.ts'
