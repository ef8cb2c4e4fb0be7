import path from 'node:path'
import { expect, test } from 'vitest'
import { workspaceHash, workspaceOf } from '../../packages/core/src/index.ts'
import { makeProject } from '../support/project.ts'

test('the fingerprint for --cache does not take in the folder above a deleted project', () => {
  const gone = path.join(makeProject({ 'other/agents/dev.md': 'Build.\n' }), 'gone')
  const workspace = workspaceOf(path.join(gone, 'agents/qa.md'), makeProject())
  expect([workspace, workspaceHash(workspace)]).toEqual([gone, 'removed'])
})
