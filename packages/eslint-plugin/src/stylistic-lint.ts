// Runs eslint-plugin-yml on one block's text alone, so that no rule ever sees the Markdown.
import type { ESLint, Linter } from 'eslint'
import { lazyModule, once, type Finding, type Range } from '../../core/src/index.ts'

export interface StyleFinding extends Finding {
  /** With its `yml/` prefix. */
  ruleId: string
}

const eslint = lazyModule<{ Linter: typeof Linter }>('eslint')
const yml = lazyModule<{ default: ESLint.Plugin }>('eslint-plugin-yml')
const linter = once(() => new (eslint().Linter)())

/** Ranges and fixes are offsets into `text`, and stay inside `block`. */
export function lintYaml(text: string, block: Range, rules: Linter.RulesRecord): StyleFinding[] {
  const typed = text.slice(block.start, block.end)
  const lineEnd = /\r\n?/.exec(typed)?.[0] ?? '\n'
  // The rules write `\n` and count a `\r` as a column, so they get the text without it.
  const yaml = typed.replaceAll('\r\n', '\n')
  const offsets: number[] = []
  for (let at = block.start; at < block.end; at += text.startsWith('\r\n', at) ? 2 : 1) {
    offsets.push(at)
  }
  const toRange = (start: number, end: number) => ({
    start: offsets[start] ?? block.end,
    end: offsets[end] ?? block.end,
  })
  const lineStarts = [0, ...Array.from(yaml.matchAll(/[\r\n]/g), ({ index }) => index + 1)]
  const indexOf = (line: number, column: number) =>
    (lineStarts[line - 1] ?? yaml.length) + Math.max(column - 1, 0)

  const config = { files: ['*.yaml'], plugins: { yml: yml().default }, language: 'yml/yaml', rules }
  // Disable comments are the business of the outer run.
  const messages = linter().verify(yaml, config, { filename: 'a.yaml', allowInlineConfig: false })
  return messages.flatMap(({ ruleId, message, line, column, endLine, endColumn, fix }) => {
    if (!ruleId) return []
    const range = toRange(indexOf(line, column), indexOf(endLine ?? line, endColumn ?? column))
    const edits = fix && [{ ...toRange(...fix.range), text: fix.text.replaceAll('\n', lineEnd) }]
    return { ruleId, message, range, ...(edits && { fix: edits }) }
  })
}
