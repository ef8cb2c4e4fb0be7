import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { describe, expect, test } from 'vitest'
import { openForLint, RULES } from '../../packages/core/src/index.ts'
import agentmill from '../../packages/eslint-plugin/src/index.ts'
import { makeProject, REPOSITORY } from '../support/project.ts'
import { examplesOf, RULE_PAGES, runRule } from '../support/rules.ts'

const { files: SHIPPED } = JSON.parse(
  fs.readFileSync(path.join(REPOSITORY, 'package.json'), 'utf8'),
)

describe.each(RULES)('the page of $name', ({ name, options }) => {
  test('ships in the package, where the rule links to it', () => {
    const file = fileURLToPath(agentmill.rules[name].meta.docs.url)
    expect(SHIPPED).toContain(path.relative(REPOSITORY, file).split(path.sep)[0])
    const page = fs.readFileSync(file, 'utf8')
    expect(page).toContain(`<!-- generated:rule -->\n\n# ${name}\n`)
    for (const option of Object.keys(options?.schema ?? {})) expect(page).toContain(`\`${option}\``)
  })

  test('has an incorrect example that is reported', () => {
    expect(runRule(name, examplesOf(name, 'Incorrect'))).not.toEqual([])
  })

  test('has a correct example that is linted and passes', () => {
    const files = examplesOf(name, 'Correct')
    const [[file, text]] = Object.entries(files)
    expect(openForLint(file, text, makeProject(files))).toBeDefined()
    expect(runRule(name, files)).toEqual([])
  })
})

test('there is one page for each rule and no other', () => {
  expect(fs.readdirSync(RULE_PAGES).sort()).toEqual(
    [...RULES.map(({ name }) => `${name}.md`), 'stylistic.md'].sort(),
  )
})

test('the stylistic rules link to a page that lists them', () => {
  const { rules } = agentmill.configs.stylistic[0].plugins['agentmill-yml']
  for (const [name, { meta }] of Object.entries(rules))
    expect(fs.readFileSync(fileURLToPath(meta.docs.url), 'utf8')).toContain(`[\`${name}\`]`)
})
