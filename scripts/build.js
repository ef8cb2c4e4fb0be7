// Bundles each entry point: Node loads a few large files much faster than hundreds of small ones.
import fs from 'node:fs'
import { build } from 'esbuild'
import { writeValidators } from './validators.js'

const BUNDLERS = ['vite', 'rollup', 'webpack', 'rspack', 'esbuild']

const entryPoints = {
  index: 'packages/core/src/public.ts',
  cli: 'packages/cli/src/main.ts',
  loader: 'packages/unplugin/src/loader.ts',
  eslint: 'packages/eslint-plugin/src/index.ts',
  ...Object.fromEntries(BUNDLERS.map((name) => [name, `packages/unplugin/src/${name}.ts`])),
}

await build({
  entryPoints,
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  packages: 'external',
  logLevel: 'warning',
})
fs.chmodSync('dist/cli.js', 0o755)
writeValidators('schemas', 'dist/validators')
