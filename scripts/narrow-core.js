// esbuild puts all that an imported file imports into the importer's chunks, used or not. So each
// importer of the core's index.ts gets a copy with only the re-exports that it names.
import fs from 'node:fs'
import path from 'node:path'
import { build } from 'esbuild'

const INDEX = path.resolve('packages/core/src/index.ts')
const CORE = path.dirname(INDEX)

async function reExports() {
  const found = [...fs.readFileSync(INDEX, 'utf8').matchAll(/^export (\*|\{[^}]*\}) from '(.+)'/gm)]
  const { metafile } = await build({
    entryPoints: found.map(([, , file], at) => ({ in: path.join(CORE, file), out: `${at}` })),
    outdir: 'out',
    format: 'esm',
    write: false,
    metafile: true,
  })
  return found.map(([statement, list], at) => ({
    statement,
    names: list === '*' ? metafile.outputs[`out/${at}.js`].exports : list.match(/\w+/g),
  }))
}

export const narrowCore = {
  name: 'narrow-core',
  async setup({ initialOptions, onResolve, onLoad }) {
    // A name that is left out by mistake must fail the build.
    initialOptions.logOverride = { 'import-is-undefined': 'error' }
    const all = await reExports()
    onResolve({ filter: /\/core\/src\/index\.ts$/ }, ({ importer }) => ({
      path: INDEX,
      suffix: `?${path.relative('.', importer).replaceAll(path.sep, '/')}`,
    }))
    onLoad({ filter: /[\\/]core[\\/]src[\\/]index\.ts$/ }, ({ suffix }) => {
      const text = fs.readFileSync(suffix.slice(1), 'utf8')
      const uses = text.match(/\bcore\s*\.\w+|\{[^{}]*\} from '[./]*core\/src\/index\.ts'/g) ?? []
      const words = new Set(uses.join().match(/\w+/g))
      words.delete('type')
      const used = all.filter(({ names }) => names.some((name) => words.has(name)))
      const contents = ['export {}', ...used.map(({ statement }) => statement)].join('\n')
      return { contents, loader: 'ts' }
    })
  },
}
