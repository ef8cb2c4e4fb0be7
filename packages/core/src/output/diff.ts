import type * as Diff from 'diff'
import { lazyModule } from '../model/lazy.ts'
import { isBinary } from './content.ts'
import type { Step } from './draft.ts'

const library = lazyModule<typeof Diff>('diff')

export function unifiedDiff(path: string, step: Step): string {
  const before = step.before ?? Buffer.alloc(0)
  const after = Buffer.from(step.content ?? '')
  const from = step.action === 'create' ? '/dev/null' : `a/${path}`
  const to = step.action === 'remove' ? '/dev/null' : `b/${path}`
  if (step.action === 'update' && before.equals(after)) {
    return `${path} should ${step.executable ? '' : 'not '}be executable\n`
  }
  if (isBinary(before) || isBinary(after)) return `Binary files ${from} and ${to} differ\n`
  return textDiff(from, to, before.toString(), after.toString())
}

export function textDiff(from: string, to: string, before: string, after: string): string {
  return library()
    .createTwoFilesPatch(from, to, before, after, undefined, undefined, { context: 3 })
    .replace(/^=+\n/, '')
}
