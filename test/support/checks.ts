import { CHECKS, openForLint } from '../../packages/core/src/index.ts'
import { applyEdits } from '../../packages/core/src/document/index.ts'
import { makeProject } from './project.ts'

/** Runs one check on the first of `files`, in a project of all of them. */
export function runCheck(name, files) {
  const [[path, content]] = Object.entries(files)
  const text = typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`
  const check = CHECKS.find((each) => each.name === name)
  const linted = openForLint(path, text, makeProject(files))
  return (linted?.run(check) ?? []).map(({ range, message, fix, suggestions = [] }) => ({
    ...linted.source.document.positionAt(range.start),
    text: text.slice(range.start, range.end),
    message,
    fixed: fix && applyEdits(text, fix),
    suggested: suggestions.map(({ edits }) => applyEdits(text, edits)),
  }))
}
