import { spawn } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, vi } from 'vitest'
import { CLI, markdown, writeFiles } from './project.ts'

const VITE = ['node_modules/vite/bin/vite.js', '--configLoader', 'native']

const viteConfig = (plugin) => ({
  'vite.config.mjs': `import agentmill from 'agentmill/vite'
    const app = { lib: { entry: 'src/index.js', formats: ['es'], fileName: () => 'index.js' } }
    export default { plugins: [${plugin}], build: process.env.IS_APP ? app : {} }`,
})

const webpackLike = (name, host) => (plugin) => ({
  args: ['watch.cjs'],
  files: {
    'watch.cjs': `const agentmill = require('agentmill/${name}')
      const output = { filename: 'index.js' }
      ${host}({ mode: 'development', devtool: false, output, plugins: [${plugin}], watch: true }, (error, stats) =>
        console.error(error ?? stats.toString('errors-warnings')))`,
  },
})

/** How each watcher is started. With `isApp`, a bundler makes `dist/index.js` of `src/index.js`. */
const WATCHERS = {
  cli: () => ({ args: [CLI, 'build', '--watch'], files: {} }),
  'vite dev': (plugin) => ({
    args: [...VITE, '--host', '127.0.0.1', '--port', '0'],
    files: viteConfig(plugin),
  }),
  'vite build': (plugin) => ({ args: [...VITE, 'build', '--watch'], files: viteConfig(plugin) }),
  rollup: (plugin, isApp) => ({
    args: ['node_modules/rollup/dist/bin/rollup', '-c', '--watch'],
    files: {
      'rollup.config.mjs': `import agentmill from 'agentmill/rollup'
        export default { plugins: [${plugin}], ${isApp ? "input: 'src/index.js', output: { dir: 'dist' }" : ''} }`,
    },
  }),
  rolldown: (plugin, isApp) => ({
    args: ['node_modules/rolldown/bin/cli.mjs', '-c', 'rolldown.config.mjs', '--watch'],
    files: {
      'rolldown.config.mjs': `import agentmill from 'agentmill/rolldown'
        export default { plugins: [${plugin}], ${isApp ? "input: 'src/index.js'" : ''} }`,
    },
  }),
  webpack: webpackLike('webpack', "require('webpack')"),
  rspack: webpackLike('rspack', "require('@rspack/core').rspack"),
  esbuild: (plugin, isApp) => ({
    args: ['watch.mjs'],
    files: {
      'watch.mjs': `import agentmill from 'agentmill/esbuild'
        import { context } from 'esbuild'
        const app = ${isApp} && { entryPoints: ['src/index.js'], bundle: true, outdir: 'dist' }
        await (await context({ plugins: [${plugin}], ...app })).watch()`,
    },
  }),
}

export const WATCHER_NAMES = Object.keys(WATCHERS)

export const agent = (name, body) => markdown(`name: ${name}\ndescription: Does one job.`, body)
export const brokenAgent = (name) => markdown(`name: ${name}\ndescription: Broken.\ntools: [Read`)

export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 15 })

/** Runs a real watcher in its own process until the test ends. */
export function startWatcher(name, root, settings = {}) {
  const { options = {}, args: more = [], env = {}, node = process.execPath } = settings
  const isApp = fs.existsSync(path.join(root, 'src/index.js'))
  const { args, files } = WATCHERS[name](`agentmill(${JSON.stringify(options)})`, isApp)
  writeFiles(root, files)
  const child = spawn(node, [...args, ...more], {
    cwd: root,
    env: { ...process.env, NO_COLOR: '1', IS_APP: isApp ? '1' : '', ...env },
  })
  // esbuild's service shares the watcher's stderr, and can hold it open after the watcher has gone.
  const ended = new Promise((resolve) => child.on(name === 'esbuild' ? 'exit' : 'close', resolve))
  const printed = { all: '', stdout: '' }
  child.stdout.on('data', (data) => (printed.stdout += data))
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (data) => (printed.all += data))
  }
  const stop = () => (child.kill(), ended)
  onTestFinished(stop)

  const at = (file) => path.join(root, file)
  const read = (file) => (fs.existsSync(at(file)) ? fs.readFileSync(at(file), 'utf8') : undefined)
  return {
    printed,
    stop,
    builds: () => printed.all.match(/(?:Built|Installed) \d+ source|Build failed/g)?.length ?? 0,
    write: (changes) => writeFiles(root, changes),
    rename: (from, to) => fs.renameSync(at(from), at(to)),
    remove: (file) => fs.rmSync(at(file), { recursive: true }),
    holds: (file, text = '') =>
      eventually(() => expect(read(file), printed.all).toEqual(expect.stringContaining(text))),
    lacks: (file) => eventually(() => expect(read(file), printed.all).toBeUndefined()),
    /** Waits for text that is printed from now on. */
    prints(text) {
      const start = printed.all.length
      return eventually(() => expect(printed.all.slice(start)).toContain(text))
    },
  }
}
