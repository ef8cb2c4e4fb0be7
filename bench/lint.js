// The lint scenario, shaped like those of builds.js.
import fs from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { remove, write } from './files.js'
import { pathOf } from './sources.js'
import { agentmillProject, REPOSITORY } from './tools.js'

const ESLINT = path.join(REPOSITORY, 'node_modules/eslint/bin/eslint.js')
const CONFIG = 'eslint.config.mjs'

/** Scripts among a skill's files would be linted as JavaScript, by both sides. */
const configOf = (module, property) => `
import loaded from ${JSON.stringify(pathToFileURL(path.join(REPOSITORY, module)))}
export default [{ ignores: ['**/*.{js,cjs,mjs}'] }, ...loaded${property}]
`
const RECOMMENDED = configOf('dist/eslint.js', '.configs.recommended')
const RULES_OFF = configOf(
  'dist/eslint.js',
  '.configs.recommended.map((config) => ({ ...config, rules: {} }))',
)
const NO_RULES = configOf('bench/no-rules.js', '')

export function lint({ folder, sources, runner }) {
  const { root } = agentmillProject(path.join(folder, 'lint'), sources)
  const report = path.join(folder, 'report.json')
  const expected = sources.map((source) => path.join(root, pathOf(source))).sort()
  const turn =
    (config, ...flags) =>
    async () => {
      write(path.join(root, CONFIG), config)
      remove(report)
      const args = [ESLINT, '.', '--format', 'json', '--output-file', report, ...flags]
      // 1 is for findings, which real sources have.
      const usage = await runner.run(args, root, config === RECOMMENDED ? [0, 1] : [0])
      const results = JSON.parse(fs.readFileSync(report, 'utf8'))
      const linted = results
        .filter((each) => each.fatalErrorCount === 0)
        .map((each) => each.filePath)
      if (linted.sort().join() !== expected.join()) {
        throw new Error(`ESLint took ${linted.length} files, not the ${expected.length} sources.`)
      }
      return { ...usage, files: linted.length }
    }
  return {
    turns: {
      agentmill: turn(RECOMMENDED),
      noRules: turn(NO_RULES),
      // Most of ESLint's own time goes into finding its config file, which `--config` spares it.
      agentmillNamed: turn(RECOMMENDED, '--config', CONFIG),
      noRulesNamed: turn(NO_RULES, '--config', CONFIG),
      rulesOffNamed: turn(RULES_OFF, '--config', CONFIG),
    },
  }
}
