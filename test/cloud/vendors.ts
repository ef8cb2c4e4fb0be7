import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { REPOSITORY } from '../support/project.ts'

export const VENDORS = path.join(REPOSITORY, '.vendors')

/** Installs a pinned npm package unless it is there. `require` resolves from inside its folder. */
export function vendorPackage(name, version) {
  const pin = `${name}@${version}`
  const prefix = path.join(VENDORS, pin.replace(/^@/, '').replace('/', '-'))
  const folder = path.join(prefix, 'node_modules', name)
  // npm writes the lock file last, so an install that was cut short is done again.
  if (!fs.existsSync(path.join(prefix, 'package-lock.json'))) {
    fs.mkdirSync(prefix, { recursive: true })
    fs.writeFileSync(path.join(prefix, 'package.json'), '{ "private": true }\n')
    const flags = ['--save-exact', '--package-lock', '--ignore-scripts', '--no-audit', '--no-fund']
    execFileSync('npm', ['install', '--prefix', prefix, ...flags, '--loglevel=error', pin], {
      stdio: ['ignore', 'ignore', 'inherit'],
    })
  }
  return { folder, require: createRequire(path.join(folder, 'package.json')) }
}
