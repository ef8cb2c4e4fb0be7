import type { Asset } from '../../model/extension.ts'
import { addFile, type Job } from '../job.ts'
import { bullets, code } from '../syntax/markdown.ts'

/** Gives a bundle the files at the paths that they have in the project, and says where that is. */
export function shipProjectFiles(job: Job, files: Asset[]): string {
  if (job.prefix !== '') {
    for (const { path, content, executable } of files) addFile(job, path, content, executable)
  }
  const root = job.platform.skill.syntax.pluginFolder
  const paths = files.map(({ path }) => code(root ? `${root}/${path}` : path))
  return `Where the text above names one of these files, use the path given here.\n\n${bullets(paths)}`
}
