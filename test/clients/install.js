import { execFileSync, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'

const INSTALLS = path.resolve(import.meta.dirname, '../../.clients')

const packageFolder = (program, name) => path.join(INSTALLS, program.folder, 'node_modules', name)

export function executableOf(program) {
  return packageFolder(program, program.executable)
}

export function isInstalled(program) {
  const manifest = path.join(packageFolder(program, program.package), 'package.json')
  if (!fs.existsSync(manifest) || !fs.existsSync(executableOf(program))) return false
  return JSON.parse(fs.readFileSync(manifest, 'utf8')).version === program.version
}

/** Installs the pinned version into its own folder, unless it is there already. */
export function install(program) {
  if (isInstalled(program)) return
  const prefix = path.join(INSTALLS, program.folder)
  const pin = `${program.package}@${program.version}`
  console.error(`Installing ${pin}`)
  fs.mkdirSync(prefix, { recursive: true })
  fs.writeFileSync(path.join(prefix, 'package.json'), '{ "private": true }\n')
  // Without install scripts, none of a client's code runs outside the sandbox.
  const flags = ['--save-exact', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']
  const PATH = [path.dirname(nodeFor(program)), process.env.PATH].join(path.delimiter)
  execFileSync('npm', ['install', '--prefix', prefix, ...flags, pin], {
    env: { ...process.env, PATH },
    stdio: ['ignore', 'ignore', 'inherit'],
  })
}

/** A Node binary that is new enough for the program. */
export function nodeFor(program) {
  if (!program.needsNode24) return process.execPath
  const onPath = (process.env.PATH ?? '').split(path.delimiter).map((dir) => path.join(dir, 'node'))
  const node = [process.env.NODE24, process.execPath, ...onPath].find(
    (candidate) => candidate && majorVersion(candidate) >= 24,
  )
  if (!node) throw new Error(`${program.package} needs Node 24: set NODE24 or put it on PATH.`)
  return path.resolve(node)
}

function majorVersion(node) {
  const { stdout } = spawnSync(node, ['--version'], { encoding: 'utf8' })
  return Number(/^v(\d+)/.exec(stdout ?? '')?.[1])
}
