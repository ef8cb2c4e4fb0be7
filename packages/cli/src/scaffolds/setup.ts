// What `init` writes.
import { toMarkdown, type NewFile } from './scaffold.ts'

export const FIRST_SKILL: NewFile = {
  path: 'skills/review-changes/SKILL.md',
  text: toMarkdown(
    {
      name: 'review-changes',
      description: 'Reviews uncommitted changes for bugs. Use before a commit or a pull request.',
      metadata: { version: '0.1.0' },
    },
    '# Review changes',
    [
      '1. Run `git status` and `git diff HEAD`, and read the code around each change.',
      '2. Look for wrong logic, unhandled errors, leaked secrets and missing tests.',
      "3. Run the project's tests for the files that changed.",
      '4. Report each problem with its file and line, most serious first. Change nothing.',
    ].join('\n'),
  ),
}

export interface Host {
  /** Its package, and the start of its config file's name. */
  name: string
  /** The files that a new config would shadow. */
  existing: RegExp
  config: string
  entry: string
  place: string
}

export const HOSTS: Host[] = [
  {
    name: 'vite',
    existing: /^vite\.config\.[cm]?[jt]s$/,
    config: `import agentmill from 'agentmill/vite'

export default { plugins: [agentmill()] }
`,
    entry: 'agentmill(),',
    place: 'in "plugins"',
  },
  {
    name: 'eslint',
    existing: /^(?:eslint\.config\.[cm]?[jt]s|\.eslintrc(?:\.\w+)?)$/,
    config: `import agentmill from 'agentmill/eslint'
import { defineConfig } from 'eslint/config'

export default defineConfig(agentmill.configs.recommended)
`,
    entry: 'agentmill.configs.recommended,',
    place: 'last in defineConfig(…), which comes from "eslint/config"',
  },
]

/** What to add to a config file that is the user's own. */
export function linesToAdd({ name, entry, place }: Host, file: string, text: string): string {
  if (file.startsWith('.eslintrc')) {
    return `${file} cannot load agentmill. Move to eslint.config.mjs, then run init again.`
  }
  const isCommonJs = /\bmodule\.exports\b/.test(text)
  const load = isCommonJs
    ? `const agentmill = require('agentmill/${name}')`
    : `import agentmill from 'agentmill/${name}'`
  return `Add to ${file}, at the top:\n  ${load}\nand ${place}:\n  ${entry}`
}
