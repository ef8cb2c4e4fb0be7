import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { packCheckout } from './checkout.js'

export default function setup(project) {
  const copy = fs.mkdtempSync(path.join(os.tmpdir(), 'agentmill-pack-'))
  const remove = () => fs.rmSync(copy, { recursive: true, force: true })
  try {
    project.provide('tarball', packCheckout(copy))
  } catch (error) {
    remove()
    throw error
  }
  return remove
}
