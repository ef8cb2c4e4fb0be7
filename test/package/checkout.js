import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'

const REPOSITORY = path.resolve(import.meta.dirname, '../..')

/** Packing deletes `dist`, so it happens in a copy. Uncommitted changes are included. */
export function copyCheckout(copy) {
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard']
  const listing = execFileSync('git', args, { cwd: REPOSITORY, encoding: 'utf8' })
  for (const file of listing.split('\0')) {
    const from = path.join(REPOSITORY, file)
    if (file && fs.existsSync(from)) fs.cpSync(from, path.join(copy, file))
  }
}

export function packCheckout(copy) {
  copyCheckout(copy)
  fs.symlinkSync(path.join(REPOSITORY, 'node_modules'), path.join(copy, 'node_modules'), 'junction')
  // What an earlier build leaves, and the tarball must not hold.
  fs.mkdirSync(path.join(copy, 'dist'))
  fs.writeFileSync(path.join(copy, 'dist/stale.txt'), '')
  // On Windows, npm is a batch file.
  const shell = process.platform === 'win32'
  execFileSync('npm', ['pack'], { cwd: copy, encoding: 'utf8', stdio: 'pipe', shell })
  const [tarball] = fs.readdirSync(copy).filter((name) => name.endsWith('.tgz'))
  return path.join(copy, tarball)
}
