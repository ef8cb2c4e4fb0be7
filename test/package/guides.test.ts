import { test } from 'vitest'
import { followGuide, GUIDES } from '../support/guides.ts'
import { TARBALL } from './consumer.ts'

test.each(GUIDES)('%s works from the tarball alone', (page) => {
  followGuide(page, TARBALL)
})
