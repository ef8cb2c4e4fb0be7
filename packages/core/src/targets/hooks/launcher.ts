// The launcher's modules ship as they are written, in the package's `launcher` folder.
import fs from 'node:fs'
import { createRequire } from 'node:module'
import { memoized } from '../../model/lazy.ts'
import { addFile, type Job } from '../job.ts'

export const HOOKS = '.agentmill/hooks'

const SHARED_MODULES = ['dispatch', 'execute', 'payload', 'select', 'verdict']

const moduleText = memoized((file: string) => {
  const path = createRequire(import.meta.url).resolve(`#launcher/${file}`)
  return fs.readFileSync(path, 'utf8').replaceAll('\r\n', '\n')
})

export function addLauncher(job: Job, entryModules: string[]) {
  for (const name of [...entryModules, ...SHARED_MODULES]) {
    addFile(job, `${HOOKS}/${name}.mjs`, moduleText(`${name}.mjs`))
  }
}

/** For a client that starts hooks in the project's root. */
export const FROM_ROOT = `node ${HOOKS}/run.mjs`

/**
 * Looks upwards from the folder in `variable`, or else the working one. No path passes through a
 * shell this way: clients paste theirs into the command, where a quote or `$` in it would break.
 */
export function searching(variable?: string): string {
  const start = `${variable ? `process.env.${variable}||` : ''}process.cwd()`
  const search = `while(!fs.existsSync(f=path.join(d,'${HOOKS}/run.mjs'))&&d!=(d=path.dirname(d)));`
  return `node -e "let f,d=${start};${search}import(url.pathToFileURL(f))"`
}
