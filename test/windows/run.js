// Installs the packed package in a folder with a space, and runs the tests beside this file in
// Node for Windows: directly on Windows, and under Wine elsewhere. Arguments pick test files.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { packCheckout } from '../package/checkout.js'
import { ALL_TARGETS, copyPlayground, REFERENCE } from './playground.js'

const IS_WINDOWS = process.platform === 'win32'
const NEEDS = `The Windows tests need Node 22.18 or later for Windows. On Linux, run it under Wine:
  apt-get install --no-install-recommends wine wine64
  micromamba create -y -p /opt/windows-node -c conda-forge --platform win-64 nodejs=22
  WINDOWS_NODE=/opt/windows-node/node.exe npm run test:windows`

/** Wine 8 cannot load the native builds of Rollup and esbuild, so it gets their WebAssembly ones. */
const WITHOUT_BINARIES = { rollup: 'npm:@rollup/wasm-node@4', esbuild: 'npm:esbuild-wasm@0.27' }

function run(program, args, options) {
  const { status, error, stdout, stderr } = spawnSync(program, args, options)
  if (status !== 0) throw error ?? new Error(`${program} failed:\n${stdout ?? ''}${stderr ?? ''}`)
}

function install(work, tarball) {
  const manifest = { private: true, type: 'module', overrides: IS_WINDOWS ? {} : WITHOUT_BINARIES }
  fs.mkdirSync(work, { recursive: true })
  fs.writeFileSync(path.join(work, 'package.json'), JSON.stringify(manifest))
  fs.copyFileSync(tarball, path.join(work, 'agentmill.tgz'))
  const flags = ['--no-audit', '--no-fund', '--ignore-scripts', '--no-bin-links', '--os=win32']
  const packages = ['agentmill.tgz', 'eslint@10', 'vite@7', 'webpack@5']
  run('npm', ['install', ...flags, ...packages], { cwd: work, shell: IS_WINDOWS })
}

/** What this system builds, for the tests to compare with. */
function buildReference(work) {
  const cli = path.join(work, 'node_modules/agentmill/dist/cli.js')
  const cwd = copyPlayground(path.join(work, REFERENCE))
  run(process.execPath, [cli, 'build', ...ALL_TARGETS], { cwd })
}

/** Windows 10, with the profile and the temporary folder on C:, and `drive` as D:. */
function underWine(scratch, drive, args, cwd) {
  const node = path.resolve(process.env.WINDOWS_NODE)
  const env = {
    PATH: process.env.PATH,
    HOME: scratch,
    LC_ALL: 'C.UTF-8',
    WINEPREFIX: path.join(scratch, 'prefix'),
    WINEPATH: `Z:${path.dirname(node).replaceAll('/', '\\')}`,
    WINEDEBUG: '-all',
    // No downloads of Mono and Gecko, and no entries in the desktop's menu.
    WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
  }
  // Node for Windows cannot write to a pipe of this system.
  const log = path.join(scratch, 'log.txt')
  const output = fs.openSync(log, 'a')
  try {
    run('wine', ['winecfg', '-v', 'win10'], { env, stdio: 'ignore' })
    fs.symlinkSync(drive, path.join(env.WINEPREFIX, 'dosdevices/d:'))
    return spawnSync('wine', [node, ...args], { cwd, env, stdio: ['ignore', output, output] })
  } finally {
    // This ends the processes of our own prefix only.
    spawnSync('wineserver', ['--kill'], { env })
    fs.closeSync(output)
    process.stdout.write(fs.readFileSync(log))
  }
}

const hasWine = () => spawnSync('wine', ['--version']).status === 0
if (!IS_WINDOWS && !(fs.existsSync(process.env.WINDOWS_NODE ?? '') && hasWine())) {
  console.error(NEEDS)
  process.exit(1)
}

const files = fs
  .readdirSync(import.meta.dirname)
  .filter((name) => name.endsWith('.test.js'))
  .filter((name) => process.argv.length < 3 || process.argv.slice(2).some((w) => name.includes(w)))
  .map((name) => `${IS_WINDOWS ? '' : 'Z:'}${path.join(import.meta.dirname, name)}`)
if (files.length === 0) throw new Error('No test file has such a name.')

const scratch = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'agentmill-windows-')))
try {
  const drive = path.join(scratch, 'drive')
  const cwd = path.join(drive, 'my work')
  install(cwd, packCheckout(path.join(scratch, 'checkout')))
  buildReference(cwd)
  const args = ['--test', '--test-reporter=spec', '--test-concurrency=2', ...files]
  const { status } = IS_WINDOWS
    ? spawnSync(process.execPath, args, { cwd, stdio: 'inherit' })
    : underWine(scratch, drive, args, cwd)
  process.exitCode = status ?? 1
} finally {
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 })
}
