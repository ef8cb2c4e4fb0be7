import fs from 'node:fs'
import path from 'node:path'
import { compile } from '../../packages/core/src/public.ts'
import { makeProject } from '../support/project.ts'

/** The folder given to `npm run test:cloud`, or empty. */
export const CORPUS = process.env.TEST_CORPUS ?? ''

/** Builds the corpus's OpenClaw skills for one target. */
export function compileCorpus(target) {
  const root = makeProject()
  fs.cpSync(path.join(CORPUS, 'openclaw'), path.join(root, 'skills'), { recursive: true })
  return compile({ root, targets: [target], overflow: 'knowledge' })
}
