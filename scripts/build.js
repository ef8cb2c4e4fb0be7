// Bundles each entry point: Node loads a few large files much faster than hundreds of small ones.
import fs from 'node:fs'
import { resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { narrowCore } from './narrow-core.js'
import { writeValidators } from './validators.js'

const HOSTS = ['vite', 'rollup', 'rolldown', 'webpack', 'rspack', 'esbuild', 'nuxt', 'astro']

const entryPoints = {
  index: 'packages/core/src/public.ts',
  cli: 'packages/cli/src/main.ts',
  ...Object.fromEntries(HOSTS.map((name) => [name, `packages/unplugin/src/${name}.ts`])),
}

/** Functions of built-ins that most runs never need. */
const ON_FIRST_CALL = ['spawn', 'spawnSync', 'inflateRawSync', 'isIP']

/**
 * An `import` of a built-in runs all its lazy getters, which load streams and more: 35 ms a start.
 * `loaderOf` gives the code that defines `builtIn` instead, or nothing to leave an import as it is.
 */
const lazyBuiltIns = (loaderOf) => ({
  name: 'lazy-built-ins',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:/ }, ({ path }) => loaderOf(path) && { path, namespace: 'built-in' })
    onLoad({ filter: /./, namespace: 'built-in' }, ({ path }) => ({
      contents: [
        loaderOf(path),
        'export default builtIn',
        ...Object.keys(process.getBuiltinModule(path)).map((name) =>
          ON_FIRST_CALL.includes(name)
            ? `export const ${name} = (...args) => process.getBuiltinModule('${path}').${name}(...args)`
            : `export const ${name} = /* @__PURE__ */ (() => builtIn.${name})()`,
        ),
      ].join('\n'),
    }))
  },
})
const fromProcess = (name) => `const builtIn = /* @__PURE__ */ process.getBuiltinModule('${name}')`
/** The launcher also runs on Node 18 and inside clients, which may lack `getBuiltinModule`. */
const fromEither = (name) =>
  ['node:fs', 'node:path', 'node:url'].includes(name)
    ? `import { createRequire } from 'node:module'\nconst builtIn = process.getBuiltinModule?.('${name}') ?? createRequire(import.meta.url)('${name}')`
    : undefined

/** Installed, it would make every user install TypeScript, of which `RuleCreator` needs nothing. */
const bundledRuleCreator = {
  name: 'bundled-rule-creator',
  setup({ onResolve }) {
    onResolve({ filter: /^@typescript-eslint\/utils\/eslint-utils$/ }, ({ path }) => ({
      path: fileURLToPath(import.meta.resolve(path)),
    }))
  },
}

const written = new Set()

async function bundle(options) {
  const { metafile } = await build({
    bundle: true,
    metafile: true,
    logLevel: 'warning',
    ...options,
  })
  for (const file of Object.keys(metafile.outputs)) written.add(resolve(file))
}

const forNode = {
  outdir: 'dist',
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  packages: 'external',
  plugins: [lazyBuiltIns(fromProcess), bundledRuleCreator, narrowCore],
}
await bundle({ ...forNode, entryPoints, chunkNames: 'chunks/[name]-[hash]', splitting: true })
// Parsing our code is the largest part of linting one file, so the plugin gets only what it uses.
await bundle({
  ...forNode,
  entryPoints: { eslint: 'packages/eslint-plugin/src/index.ts' },
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
})
// Read as text and put into the page, so a build that shows no inspector loads none of it.
await bundle({
  entryPoints: ['packages/inspector/src/main.ts', 'packages/inspector/src/main.css'],
  outdir: 'dist/inspector',
  minify: true,
  target: 'es2023',
})
// Copied into users' projects, where people review them, so they are not minified.
const PLATFORMS = 'packages/core/src/platforms'
const adapters = fs
  .readdirSync(PLATFORMS)
  .map((name) => [name, `${PLATFORMS}/${name}/adapter.ts`])
  .filter(([, file]) => fs.existsSync(file))
const forHooks = {
  outdir: 'dist/launcher',
  outExtension: { '.js': '.mjs' },
  format: 'esm',
  platform: 'node',
  target: 'node18',
}
await bundle({ ...forHooks, entryPoints: Object.fromEntries(adapters) })
await bundle({
  ...forHooks,
  entryPoints: ['packages/launcher/src/run.ts'],
  plugins: [lazyBuiltIns(fromEither)],
})
fs.chmodSync('dist/cli.js', 0o755)
writeValidators('schemas', 'dist/validators')
// A chunk's name changes with its content, so each build would leave the last one's behind.
for (const folder of ['dist', 'dist/chunks', 'dist/inspector', 'dist/launcher']) {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const file = resolve(folder, entry.name)
    if (entry.isFile() && !written.has(file)) fs.rmSync(file, { force: true })
  }
}
