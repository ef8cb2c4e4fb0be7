import { describe, expect, test } from 'vitest'
import { readTree, writeFiles } from '../support/project.ts'
import {
  BROKEN,
  BUILT,
  count,
  documented,
  hasOutput,
  holds,
  READER,
  reviewer,
  serve,
  sh,
  succeed,
  TSC,
  TYPED_IMPORT,
  useInstallation,
} from './framework.ts'

const config = (options = {}) => ({
  'astro.config.ts': `import agentmill from 'agentmill/astro'
    import { defineConfig } from 'astro/config'
    export default defineConfig({ integrations: [agentmill(${JSON.stringify(options)})] })`,
})

const SITE = {
  ...config(),
  ...reviewer('First.'),
  'src/pages/index.astro': `---
import { getCollection } from 'astro:content'
import { find } from 'virtual:agentmill'
const ids = (await getCollection('agents')).map(({ id }) => id)
---
<p>{find('agent', 'reviewer').persona.system_prompt}</p>
<p>Agents: {ids.join(' ')}</p>
<script>
  import { agents } from 'virtual:agentmill'
  console.log(agents)
</script>`,
  // Astro loads this file in a server of its own, before the build starts.
  'src/content.config.ts': `import { defineCollection } from 'astro:content'
    import { agents } from 'virtual:agentmill'
    const loader = () => agents.map(({ name }) => ({ id: name }))
    export const collections = { agents: defineCollection({ loader }) }`,
}
const PLAIN_SITE = {
  ...documented('reference/bundlers.md', 'astro.config.mjs'),
  ...reviewer('First.'),
  'src/pages/index.astro': '<p>Home</p>',
}

describe.each(['astro@7.5.3', 'astro@5.18.2'])('%s', (name) => {
  const project = useInstallation(name)

  test('builds and reports once, and serves the module to pages and collections', () => {
    const root = project({ ...SITE, ...READER, ...config({ targets: ['claude', 'cursor'] }) })
    const output = succeed(root, 'astro build')
    expect(count(output, 'Built 2 sources'), output).toBe(1)
    expect(count(output, 'widened-access'), output).toBe(1)
    succeed(root, 'agentmill build --check --target claude,cursor')
    expect(readTree(root, 'dist')['dist/index.html']).toMatch(/First\.[^]*Agents: reader reviewer/)
  })

  test("starts at Astro's root, not at the working folder", () => {
    const files = Object.entries(PLAIN_SITE).map(([file, text]) => [`site/${file}`, text])
    const root = project(Object.fromEntries(files))
    succeed(root, 'astro build --root site')
    expect(readTree(root, 'site/dist-agents')[`site/${BUILT}`]).toContain('First.')
  })

  test.each([
    ['imports', SITE],
    ['does not import', PLAIN_SITE],
  ])('fails on a source error, with its position, if the site %s the module', (_, site) => {
    const root = project({ ...site, ...BROKEN })
    const { status, output } = sh(root, 'astro build')
    expect(status).toBe(1)
    expect(output).toContain('agents/reviewer.md:4:8 error')
    expect(hasOutput(root)).toBe(false)
  })

  test('writes nothing when a page fails to render', () => {
    const root = project({
      ...PLAIN_SITE,
      'src/pages/bad.astro': "---\nthrow new Error('Bad page')\n---",
    })
    const { status, output } = sh(root, 'astro build')
    expect(status).toBe(1)
    expect(output).toContain('Bad page')
    expect(hasOutput(root)).toBe(false)
  })

  test('follows an edit in development, also after a restart', async () => {
    const root = project(SITE)
    const server = await serve(root, 'astro dev --host 127.0.0.1 --port $PORT')
    async function expectPrompt(text, built = BUILT) {
      await holds(root, built, text)
      await server.serves('/', text)
    }
    await expectPrompt('First.')
    await server.serves('/__agentmill/data.json', 'agents/reviewer.md')
    writeFiles(root, BROKEN)
    await server.prints('agents/reviewer.md:4:8 error')
    writeFiles(root, reviewer('Second.'))
    await expectPrompt('Second.')
    expect(count(server.output(), 'agents/reviewer.md:4:8 error'), server.output()).toBe(1)

    const moved = BUILT.replace('dist-agents', 'dist-agents-new')
    writeFiles(root, config({ outDir: 'dist-agents-new' }))
    await expectPrompt('Second.', moved)
    writeFiles(root, reviewer('Third.'))
    await expectPrompt('Third.', moved)
    expect(readTree(root, 'dist-agents')[BUILT]).toContain('Second.')
  })

  test('sync writes nothing, and types the module and the options', () => {
    const root = project({
      ...SITE,
      'tsconfig.json': {
        extends: 'astro/tsconfigs/strict',
        include: ['.astro/types.d.ts', '*.ts'],
      },
      'typed.ts': `${TYPED_IMPORT}
        import agentmill from 'agentmill/astro'
        // @ts-expect-error
        agentmill({ outdir: 'out' })`,
    })
    succeed(root, 'astro sync')
    expect(hasOutput(root)).toBe(false)
    succeed(root, TSC)
  })
})
