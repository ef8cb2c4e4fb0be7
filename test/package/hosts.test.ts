// The packed plugin on the releases that `peerDependencies` allows and `npm test` does not have.
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { nodeFor } from '../clients/install.js'
import { bundle } from '../support/bundlers.ts'
import { markdown, readTree, writeFiles } from '../support/project.ts'
import { agent, brokenAgent, startWatcher } from '../support/watch.ts'
import { makeConsumer, npx, TARBALL } from './consumer.ts'

/** The oldest release that is allowed, and the newest of each other major. */
const HOSTS = [
  { bundler: 'vite', package: 'vite@6.1.0' },
  { bundler: 'vite', package: 'vite@6' },
  { bundler: 'vite', package: 'vite@7' },
  { bundler: 'rollup', package: 'rollup@4.0.0' },
  { bundler: 'rollup', package: 'rollup@5', needsNode24: true },
  { bundler: 'rolldown', package: 'rolldown@1.0.0' },
  { bundler: 'webpack', package: 'webpack@5.61.0' },
  { bundler: 'rspack', package: '@rspack/core@1.0.0' },
  { bundler: 'rspack', package: '@rspack/core@1' },
  { bundler: 'esbuild', package: 'esbuild@0.25.0' },
]

const SOURCES = {
  'agents/qa.md': agent('qa', 'First.'),
  'skills/ship/SKILL.md': markdown('name: ship\ndescription: Ships the current branch.'),
  'skills/ship/scripts/run.js': '// Kept as written.\nconsole.log( 1 + 1 )\n',
  'skills/ship/empty.txt': '',
}
const APP = {
  'index.html': '<script type="module" src="/src/index.js"></script>\n',
  'src/index.js': "import { agents } from 'virtual:agentmill'\nconsole.log(agents)\n",
}
const BUILT = 'dist-agents/claude/.claude/agents/qa.md'

const remove = (root, name) => fs.rmSync(path.join(root, name), { recursive: true, force: true })

function expectBuilds(bundler, root, node) {
  npx(root, 'agentmill', 'build')
  const fromCli = readTree(root, 'dist-agents')
  function expectSameTree() {
    remove(root, 'dist-agents')
    const { status, output } = bundle(bundler, root, { node })
    expect(status, output).toBe(0)
    expect(readTree(root, 'dist-agents')).toEqual(fromCli)
  }
  expectSameTree()
  expect(fs.existsSync(path.join(root, 'dist'))).toBe(false)

  writeFiles(root, APP)
  expectSameTree()
  expect(Object.values(readTree(root, 'dist')).join()).toContain('First.')

  writeFiles(root, { 'agents/qa.md': brokenAgent('qa') })
  const { status, output } = bundle(bundler, root, { node })
  expect(status, output).toBe(1)
  expect(output.match(/agents\/qa\.md:4:\d+ error/g), output).toHaveLength(1)
}

/** `readApp` gives the code in which the app gets the virtual module. */
async function expectRebuilds(name, root, node, readApp) {
  writeFiles(root, SOURCES)
  remove(root, 'dist')
  remove(root, 'dist-agents')
  const watcher = startWatcher(name, root, { node })
  async function expectPrompt(text) {
    await watcher.holds(BUILT, text)
    await expect.poll(() => readApp(watcher), { timeout: 60_000 }).toContain(text)
  }
  await expectPrompt('First.')
  watcher.write({ 'agents/qa.md': brokenAgent('qa') })
  await watcher.prints('agents/qa.md:4:')
  watcher.write({ 'agents/qa.md': agent('qa', 'Second.') })
  await expectPrompt('Second.')
  await watcher.stop()
}

async function fetchVirtualModule({ printed }) {
  const [origin] = /http:\/\/127\.0\.0\.1:\d+/.exec(printed.all)
  return (await fetch(`${origin}/@id/__x00__virtual:agentmill`)).text()
}

test.each(HOSTS)('$package builds, serves the virtual module and watches', async (host) => {
  const node = nodeFor(host)
  const root = makeConsumer(SOURCES, TARBALL, host.package)
  expectBuilds(host.bundler, root, node)

  const isVite = host.bundler === 'vite'
  const readBundle = () => readTree(root, 'dist')['dist/index.js']
  await expectRebuilds(isVite ? 'vite build' : host.bundler, root, node, readBundle)
  if (isVite) await expectRebuilds('vite dev', root, node, fetchVirtualModule)
})
