import fs from 'node:fs'
import path from 'node:path'
import type { Diagnostic } from '../model/diagnostic.ts'
import { Refusal, toDiagnostic } from './problems.ts'
import { rewriteFile } from './replace.ts'

/** How every report starts, and so how an earlier one is known. */
export const REPORT_MARK = '<!doctype html><!-- agentmill report -->'

function earlierReport(file: string): string | undefined {
  const isFile = fs.statSync(file, { throwIfNoEntry: false })?.isFile()
  const text = isFile ? fs.readFileSync(file, 'utf8') : ''
  return text.startsWith(REPORT_MARK) ? text : undefined
}

/** Writes a new file or replaces an earlier report. Returns what kept it from doing so. */
export function writeReportFile(file: string, name: string, html: string): Diagnostic | undefined {
  try {
    if (!fs.lstatSync(file, { throwIfNoEntry: false })) {
      fs.mkdirSync(path.dirname(file), { recursive: true })
      fs.writeFileSync(file, html, { flag: 'wx' })
      return undefined
    }
    const earlier = earlierReport(file)
    if (earlier === undefined) {
      throw new Refusal(
        'output-conflict',
        'This is not an earlier report, so it is left as it is. Give --report another file name.',
      )
    }
    // Writing the same again could wake a watcher, again and again.
    if (earlier !== html) rewriteFile(file, () => Buffer.from(html))
    return undefined
  } catch (error) {
    return toDiagnostic(error, name)
  }
}
