import { spawnSync } from 'node:child_process'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { REPOSITORY, writeFiles } from '../support/project.ts'
import { lend, makeConsumer, TARBALL } from './consumer.ts'

const TSC = path.join(REPOSITORY, 'node_modules/typescript/bin/tsc')

// Each `@ts-expect-error` fails if a type has decayed to `any`.
const WITHOUT_PEERS = {
  'script.ts': `import { compile, defineTarget, type Diagnostic } from 'agentmill'
    const own = defineTarget({ id: 'own', render: ({ name }) => [{ path: name, content: '' }] })
    const result = await compile({ targets: ['claude-code', own] })
    export const diagnostics: Diagnostic[] = result.diagnostics
    // @ts-expect-error
    await compile({ targets: ['cluade'] })`,
  'app.ts': `import { agents, find, type IrDocument } from 'virtual:agentmill'
    export const found: IrDocument | undefined = find('mcp-server', 'docs')
    // @ts-expect-error
    agents[0].colour
    // @ts-expect-error
    find('agnet', 'qa')`,
}

const configFor = (entry, host, type) => `import agentmill from 'agentmill/${entry}'
  import type { ${type} } from '${host}'
  export const config: ${type} = { plugins: [agentmill({ verbose: true })] }
  // @ts-expect-error
  agentmill({ outdir: 'out' })`

const WITH_PEERS = {
  'vite.ts': configFor('vite', 'vite', 'UserConfig'),
  'rollup.ts': configFor('rollup', 'rollup', 'RollupOptions'),
  'rolldown.ts': configFor('rolldown', 'rolldown', 'RolldownOptions'),
  'webpack.ts': configFor('webpack', 'webpack', 'Configuration'),
  'rspack.ts': configFor('rspack', '@rspack/core', 'Configuration'),
  'esbuild.ts': configFor('esbuild', 'esbuild', 'BuildOptions'),
  'eslint.ts': `import agentmill from 'agentmill/eslint'
    import { defineConfig } from 'eslint/config'
    export default defineConfig(agentmill.configs.recommended, { plugins: { agentmill } })
    // @ts-expect-error
    agentmill.configs.loose`,
}

const COMMONJS = {
  'required.cts': `import agentmill = require('agentmill/webpack')
    export = { plugins: [agentmill({ targets: ['codex'] })] }
    // @ts-expect-error
    agentmill({ outdir: 'out' })`,
}

/** The errors in the project and in agentmill's declarations. Those of lent packages are theirs. */
function typeErrors(root, files, options) {
  const compilerOptions = { strict: true, skipLibCheck: false, noEmit: true, ...options }
  writeFiles(root, { ...files, 'tsconfig.json': { compilerOptions, files: Object.keys(files) } })
  const { stdout, stderr } = spawnSync(process.execPath, [TSC], { cwd: root, encoding: 'utf8' })
  return `${stdout}${stderr}`.split(/\n(?! )/).filter((error) => error && !error.startsWith('../'))
}

describe.each([
  ['bundler', { module: 'preserve', moduleResolution: 'bundler' }, {}],
  ['nodenext', { module: 'nodenext' }, COMMONJS],
])('a strict project with %s resolution', (_name, options, more) => {
  test("types scripts and apps with no peer, and without Node's or the DOM's types", () => {
    const bare = { ...options, lib: ['es2022'], types: ['agentmill/client'] }
    expect(typeErrors(makeConsumer({}, TARBALL), WITHOUT_PEERS, bare)).toEqual([])
  })

  test("takes each plugin in its host's config", () => {
    const root = makeConsumer({}, TARBALL, '--legacy-peer-deps')
    lend(
      root,
      'vite',
      'rollup',
      'rolldown',
      'webpack',
      '@rspack/core',
      'esbuild',
      'eslint',
      '@types/node',
    )
    const files = { ...WITH_PEERS, ...more }
    expect(typeErrors(root, files, { ...options, types: ['node'] })).toEqual([])
  })
})
