// The recipes of docs/recipes.md, from the page's own text.
import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, inject, test } from 'vitest'
import { parse } from 'yaml'
import { fencesOf } from '../support/fences.ts'
import { makeProject, markdown, readTree, writeFiles } from '../support/project.ts'
import { recipe } from '../support/repository.ts'
import { agent } from '../support/watch.ts'
import {
  BROKEN,
  BUILT,
  documented,
  holds,
  NPM_ENV,
  reviewer,
  serve,
  sh,
  succeed,
  useInstallation,
} from './framework.ts'

describe('Next.js', () => {
  const project = useInstallation(
    'next@16.5.3',
    'react@19.3.1',
    'react-dom@19.3.1',
    'concurrently@10.1.0',
  )
  const APP = {
    ...documented('recipes.md', 'package.json', 'agentmill.config.json', 'app/page.jsx'),
    ...reviewer('First.'),
    'app/layout.jsx': 'export default ({ children }) => <html><body>{children}</body></html>',
    // Keeps Next.js from asking the network about newer releases.
    'next.config.mjs': 'export default { experimental: { agentUpgrade: false } }',
  }

  test('builds the agents and a page that shows one, and stops at a source error', () => {
    const root = project(APP)
    expect(succeed(root, 'npm run build')).toContain('Turbopack')
    expect(readTree(root, 'dist-agents')[BUILT]).toContain('First.')
    expect(Object.values(readTree(root, '.next/server')).join()).toContain('<pre>First.')

    writeFiles(root, BROKEN)
    const { status, output } = sh(root, 'npm run build')
    expect(status).toBe(1)
    expect(output).toContain('agents/reviewer.md:4:8 error')
  })

  test('follows an edit in development', async () => {
    const root = project(APP)
    const server = await serve(root, 'npm run dev')
    await server.serves('/', 'First.')
    writeFiles(root, BROKEN)
    await server.prints('agents/reviewer.md:4:8 error')
    writeFiles(root, reviewer('Second.'))
    await holds(root, BUILT, 'Second.')
    await server.serves('/', 'Second.')
  })
})

describe('Turborepo', () => {
  const project = useInstallation('turbo@2.11.14')
  const command = fencesOf('docs/recipes.md').find(({ content }) =>
    content.includes('turbo run'),
  ).content

  /** Returns the function that makes a checkout of one repository, and runs the task in it. */
  function repository() {
    const origin = project({
      ...documented('recipes.md', 'turbo.json', 'packages/agents/package.json'),
      'package.json': {
        name: 'repository',
        packageManager: 'npm@11.0.0',
        workspaces: ['packages/*'],
      },
      '.gitignore': 'node_modules\ndist-agents\n.turbo\n',
      'packages/agents/agents/reviewer.md': agent('reviewer', 'First.'),
      'packages/agents/skills/ship/SKILL.md': markdown('description: Ships the current branch.'),
      'packages/agents/skills/ship/run.sh': '#!/bin/sh\n',
    })
    fs.chmodSync(path.join(origin, 'packages/agents/skills/ship/run.sh'), 0o755)
    succeed(
      origin,
      'git init && git add . && git -c user.name=Test -c user.email=test@example.com commit -m Start',
    )
    const parent = makeProject()
    return (name) => {
      const root = path.join(parent, name)
      succeed(origin, `git clone . "${root}"`)
      fs.symlinkSync(path.join(origin, 'node_modules'), path.join(root, 'node_modules'))
      const agents = path.join(root, 'packages/agents')
      return {
        agents,
        run: () => /agents:agents: cache (hit|miss)/.exec(succeed(root, command))?.[1],
        build: (flags = '') => succeed(root, `cd packages/agents && agentmill build ${flags}`),
      }
    }
  }

  test('a second checkout reuses the cache, and can go on from what was restored', () => {
    const checkout = repository()
    const [first, second] = ['first', 'second'].map(checkout)
    expect(first.run()).toBe('miss')
    const built = readTree(first.agents, 'dist-agents')
    fs.rmSync(first.agents, { recursive: true })
    expect(second.run()).toBe('hit')
    expect(readTree(second.agents, 'dist-agents')).toEqual(built)
    second.build('--check')

    writeFiles(second.agents, reviewer('Second.'))
    second.build()
    expect(second.run()).toBe('miss')
    expect(readTree(second.agents, 'dist-agents')[BUILT]).toContain('Second.')
    second.build('--check')
  })

  test('a cache hit leaves no output of a removed source, which may then return', () => {
    const { agents, run, build } = repository()('only')
    const aide = BUILT.replace('reviewer', 'aide')
    expect(run()).toBe('miss')
    writeFiles(agents, { 'agents/aide.md': agent('aide', 'Old.') })
    expect(run()).toBe('miss')
    fs.rmSync(path.join(agents, 'agents/aide.md'))
    expect(run()).toBe('hit')
    expect(readTree(agents, 'dist-agents')).not.toHaveProperty([aide])

    writeFiles(agents, { 'agents/aide.md': agent('aide', 'New.') })
    expect(run()).toBe('miss')
    expect(readTree(agents, 'dist-agents')[aide]).toContain('New.')
    build('--check')
  })
})

// `npm run test:workflows` has actionlint check the file.
test("the GitHub Actions job's commands pass, and annotate stale output and errors", () => {
  const { steps } = parse(recipe('.github/workflows/agents.yml')).jobs.check
  const script = steps.flatMap(({ run }) => run ?? []).join(' && ')
  const root = makeProject({
    'package.json': { private: true },
    'agentmill.config.json': { install: true, targets: ['claude'] },
    ...reviewer('First.'),
  })
  const env = { ...NPM_ENV, GITHUB_WORKSPACE: root }
  succeed(root, `npm install --save-dev "${inject('tarball')}" && npx agentmill build`, env)
  expect(succeed(root, script, env)).not.toContain('::error')

  for (const [change, annotation] of [
    [reviewer('Second.'), /^::error file=\.claude\/agents\/reviewer\.md/m],
    [BROKEN, /^::error file=agents\/reviewer\.md,line=4,/m],
  ]) {
    writeFiles(root, change)
    const { status, output } = sh(root, script, env)
    expect(status).toBe(1)
    expect(output).toMatch(annotation)
  }
})
