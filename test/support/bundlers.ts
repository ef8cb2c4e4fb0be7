import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { makeProject, REPOSITORY, writeFiles } from './project.ts'

const linked = (name) =>
  name === 'agentmill' ? REPOSITORY : path.join(REPOSITORY, 'node_modules', name)

/** A project that can import agentmill and the bundlers by name. */
export function makeBundlerProject(files) {
  const root = makeProject(files)
  fs.mkdirSync(path.join(root, 'node_modules'), { recursive: true })
  for (const name of ['agentmill', 'vite', 'rollup', 'rolldown', 'webpack', '@rspack', 'esbuild']) {
    fs.symlinkSync(linked(name), path.join(root, 'node_modules', name), 'junction')
  }
  return root
}

const webpackLike = (name, host) => (plugins) => ({
  args: ['build.cjs'],
  source: `const agentmill = require('agentmill/${name}')
    ${host}({ mode: 'production', plugins: ${plugins} }, (error, stats) => {
      if (error) throw error
      console.error(stats.toString('errors-warnings'))
      process.exitCode = Number(stats.hasErrors())
    })`,
})

/** How each bundler is started. With `isApp`, it bundles `src/index.js` into `dist`. */
const HOSTS = {
  vite: (plugins, isApp, extra) => ({
    args: [
      'node_modules/vite/bin/vite.js',
      'build',
      '--configLoader',
      'native',
      '-c',
      'vite.config.mjs',
    ],
    source: `import agentmill from 'agentmill/vite'
      export default { plugins: ${plugins}, ${extra} }`,
  }),
  rollup: (plugins, isApp, extra) => ({
    args: ['node_modules/rollup/dist/bin/rollup', '-c', 'rollup.config.mjs'],
    source: `import agentmill from 'agentmill/rollup'
      export default { plugins: ${plugins}, ${isApp ? "input: 'src/index.js', output: { dir: 'dist' }," : ''} ${extra} }`,
  }),
  rolldown: (plugins, isApp, extra) => ({
    args: ['node_modules/rolldown/bin/cli.mjs', '-c', 'rolldown.config.mjs'],
    source: `import agentmill from 'agentmill/rolldown'
      export default { plugins: ${plugins}, ${isApp ? "input: 'src/index.js'," : ''} ${extra} }`,
  }),
  webpack: webpackLike('webpack', "require('webpack')"),
  rspack: webpackLike('rspack', "require('@rspack/core').rspack"),
  esbuild: (plugins, isApp, extra) => ({
    args: ['build.mjs'],
    source: `import agentmill from 'agentmill/esbuild'
      import { build } from 'esbuild'
      await build({ plugins: ${plugins}, ${isApp ? "entryPoints: ['src/index.js'], bundle: true, outdir: 'dist'," : ''} ${extra} })
        .catch(() => { process.exitCode = 1 })`,
  }),
}

export const BUNDLERS = Object.keys(HOSTS)

const ENV = { ...process.env, NO_COLOR: '1', NODE_ENV: 'production' }

/** Writes the bundler's config, and returns Node's arguments. `extra` is more config, as code. */
function configure(bundler, root, { options = {}, withPlugin = true, extra = '' } = {}) {
  const plugins = withPlugin ? `[agentmill(${JSON.stringify(options)})]` : '[]'
  const isApp = fs.existsSync(path.join(root, 'src/index.js'))
  const { args, source } = HOSTS[bundler](plugins, isApp, extra)
  writeFiles(root, { [args.at(-1)]: source })
  return args
}

/** Runs a real build in its own process. */
export function bundle(bundler, root, { node = process.execPath, ...settings } = {}) {
  const args = configure(bundler, root, settings)
  const result = spawnSync(node, args, { cwd: root, env: ENV, encoding: 'utf8' })
  return { status: result.status, output: result.stdout + result.stderr }
}
