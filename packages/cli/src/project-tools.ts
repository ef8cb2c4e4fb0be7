// What `init` knows of a project's other tools, and the commands that it suggests.
import fs from 'node:fs'
import path from 'node:path'
import { detect, getUserAgent, resolveCommand } from 'package-manager-detector'
import * as core from '../../core/src/index.ts'
import { version } from './command.ts'

interface Host {
  /** Its package, and the start of its config file's name. */
  name: string
  /** The files that a new config would shadow. */
  existing: RegExp
  config: string
  entry: string
  place: string
  /** The arguments that run agentmill through it. */
  run: string[]
}

const VITE: Host = {
  name: 'vite',
  existing: /^vite\.config\.[cm]?[jt]s$/,
  config: `import agentmill from 'agentmill/vite'

export default { plugins: [agentmill()] }
`,
  entry: 'agentmill(),',
  place: 'in "plugins"',
  run: ['build'],
}

const ESLINT: Host = {
  name: 'eslint',
  existing: /^(?:eslint\.config\.[cm]?[jt]s|\.eslintrc(?:\.\w+)?)$/,
  config: `import agentmill from 'agentmill/eslint'
import { defineConfig } from 'eslint/config'

export default defineConfig(agentmill.configs.recommended)
`,
  entry: 'agentmill.configs.recommended,',
  place: 'in defineConfig(…), which comes from "eslint/config"',
  run: ['--fix'],
}

/** What to add to a config file that is the user's own. */
function linesToAdd({ name, entry, place }: Host, file: string, text: string): string {
  if (file.startsWith('.eslintrc')) {
    return `${file} cannot load agentmill. Move to eslint.config.mjs, then run init again.`
  }
  const isCommonJs = /\bmodule\.exports\b/.test(text)
  const load = isCommonJs
    ? `const agentmill = require('agentmill/${name}')`
    : `import agentmill from 'agentmill/${name}'`
  return `To run agentmill with ${name}, add to ${file}, at the top:\n  ${load}\nand ${place}:\n  ${entry}`
}

function readPackage(folder: string) {
  const file = path.join(folder, 'package.json')
  const data = core.dataInJson(fs.existsSync(file) && core.decodeText(fs.readFileSync(file)))
  const listed = { ...core.dataOf(data.dependencies), ...core.dataOf(data.devDependencies) }
  const isWorkspace =
    'workspaces' in data || fs.existsSync(path.join(folder, 'pnpm-workspace.yaml'))
  return { exists: fs.existsSync(file), dependsOn: (name: string) => name in listed, isWorkspace }
}

/**
 * A tool gets a config only if the project depends on it and has none. In a workspace's root, or
 * beside a set-up that is adopted, a new one could change what the tool does for the product.
 */
export function hostSetup(folder: string, { isAdopting }: { isAdopting: boolean }) {
  const { dependsOn, isWorkspace } = readPackage(folder)
  // ESLint prefers a flat config to an .eslintrc, which sorts before it.
  const names = fs.readdirSync(folder).sort()
  const files: core.NewFile[] = []
  const notes: string[] = []
  const commands: string[][] = []
  for (const host of [VITE, ESLINT]) {
    const own = names.findLast((name) => host.existing.test(name))
    const text = own ? fs.readFileSync(path.join(folder, own), 'utf8') : ''
    const isNew = !own && dependsOn(host.name) && !isAdopting && !isWorkspace
    // `.mjs` is a module whatever `type` package.json has.
    if (isNew) files.push({ path: `${host.name}.config.mjs`, text: host.config })
    if (isNew || text.includes(`agentmill/${host.name}`)) commands.push([host.name, ...host.run])
    else if (own) notes.push(linesToAdd(host, own, text))
  }
  return { files, notes, commands }
}

/** The commands to run next, as the project's package manager spells them. */
export async function nextSteps(folder: string, commands: string[][]): Promise<string> {
  const agent = (await detect({ cwd: folder }))?.agent ?? getUserAgent() ?? 'npm'
  const spell = (command: 'add' | 'execute-local', args: string[]) => {
    const resolved = resolveCommand(agent, command, args)
    return resolved ? [[resolved.command, ...resolved.args].join(' ')] : []
  }
  const { exists, dependsOn, isWorkspace } = readPackage(folder)
  // These two refuse to add to a workspace's root unasked.
  const inRoot = isWorkspace && (agent.startsWith('pnpm') ? '-w' : agent === 'yarn' && '-W')
  const isMissing = exists && !dependsOn('agentmill')
  // The package is on no registry, where its name could be someone else's.
  const tarball = `./agentmill-${version()}.tgz`
  return [
    'Next:',
    ...(isMissing ? spell('add', ['-D', ...(inRoot ? [inRoot] : []), tarball]) : []),
    ...commands.flatMap((args) => spell('execute-local', args)),
  ].join('\n  ')
}
