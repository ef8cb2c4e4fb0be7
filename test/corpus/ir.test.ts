import path from 'node:path'
import { test } from 'vitest'
import { TARGET_IDS } from '../../packages/core/src/index.ts'
import { expectSameThroughIr } from '../support/ir.ts'
import { copySources } from '../support/sources.ts'

test.each(['plugins', 'openclaw', 'aiwg'])(
  '%s gives the same files through the IR',
  async (name) => {
    await expectSameThroughIr(copySources(path.join(process.env.TEST_CORPUS, name)), TARGET_IDS)
  },
)
