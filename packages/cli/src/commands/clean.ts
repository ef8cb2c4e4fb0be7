// `agentmill clean`: removes what builds wrote.
import { clean, cleanGlobal, count, hasErrors, printable } from '../../../core/src/index.ts'
import { EXIT, failureCode, misused, print, printDiagnostics, type Input } from '../command.ts'
import type { CLEAN_FLAGS } from '../table.ts'

export async function run({ flags, positionals }: Input<typeof CLEAN_FLAGS>): Promise<number> {
  if (positionals.length > 0) {
    return misused(`clean takes no arguments. For another folder: --root ${positionals[0]}`)
  }
  if (flags.global && flags['out-dir'] !== undefined)
    return misused('--global cannot be used with --out-dir. Leave one of them out.')
  const dryRun = flags['dry-run']
  const options = { root: flags.root, outDir: flags['out-dir'], force: flags.force }
  const { root, diagnostics, changes } = await (flags.global ? cleanGlobal : clean)(options, {
    dryRun,
  })
  printDiagnostics({ root, diagnostics, sources: [] }, { verbose: true })
  if (hasErrors(diagnostics)) return failureCode(diagnostics)

  const removed = changes.filter(({ action }) => action === 'remove').length
  const shared = changes.length - removed
  const gone = [
    ...(removed > 0 ? [count(removed, 'file')] : []),
    ...(shared > 0 ? [`the generated parts of ${count(shared, 'shared file')}`] : []),
  ].join(', and ')
  if (changes.length === 0) print('Nothing to remove.')
  else if (!dryRun) print(`Removed ${gone}.`)
  else {
    for (const { action, path } of changes) print(`${action} ${printable(path)}`)
    print(`Would remove ${gone}. Nothing was changed.`)
  }
  return EXIT.ok
}
