import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { fencesOf } from '../support/fences.ts'
import { makeProject, readTree, writeFiles } from '../support/project.ts'
import { npx, run, TARBALL } from './consumer.ts'

test("the README's first example works in an empty folder", () => {
  const fences = fencesOf('README.md')
  const first = (language) => fences.find((fence) => fence.language === language).content
  const configs = fences.filter(({ name }) => /^(?:vite|eslint)\.config\./.test(name))
  const root = makeProject()
  fs.copyFileSync(TARBALL, path.join(root, path.basename(TARBALL)))

  run(root, 'sh', '-ec', first('sh'))
  writeFiles(root, Object.fromEntries(configs.map(({ name, content }) => [name, content])))
  writeFiles(root, { 'agents/reviewer.md': first('md') })
  npx(root, 'vite', 'build')

  const bundles = readTree(root, 'dist-agents')
  const prompt = first('md').split('---\n').at(-1).trim()
  expect(Object.keys(bundles).filter((file) => bundles[file].includes(prompt))).toEqual([
    'dist-agents/claude/.claude/agents/reviewer.md',
    'dist-agents/codex/.codex/agents/reviewer.toml',
    'dist-agents/copilot/.github/agents/reviewer.agent.md',
    'dist-agents/cursor/.cursor/agents/reviewer.md',
  ])
  expect(fs.existsSync(path.join(root, 'dist'))).toBe(false)
  npx(root, 'agentmill', 'build', '--check')

  writeFiles(root, {
    'agents/typo.md': '---\ndescription: Use when: tests fail\n---\n\nMend them.\n',
  })
  npx(root, 'eslint', '--fix')
  expect(readTree(root, 'agents')).toEqual({
    'agents/reviewer.md': first('md'),
    'agents/typo.md': expect.stringMatching(/description: (["'])Use when: tests fail\1/),
  })
})
