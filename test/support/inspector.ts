import { markdown } from './project.ts'

/** Has every outcome, every part of the context, and a team. */
export const INSPECTED = {
  'agentmill.config.json': { targets: ['claude', 'codex', 'windsurf'] },
  'agents/reviewer.md': markdown('description: Reviews a diff.\ntools: Read, Grep', 'Find bugs.'),
  'agents/writer.md': markdown('description: Writes tests.', 'Cover the zebra crossing.'),
  'skills/deploy/SKILL.md': markdown('name: deploy\ndescription: Ships a release.'),
  'skills/deploy/run.sh': 'echo shipping\n',
  'skills/deploy/logo.png': new Uint8Array([137, 80, 0, 255]),
  'skills/local/SKILL.md': markdown('name: local\ndescription: Stays home.\nplatforms: [claude]'),
  'rules/style.md': 'Use tabs.\n',
  'teams/pair.yaml': `name: Pair
slug: pair
description: Writes, then reviews.
dispatch: sequential
agents:
  - { agent: writer, role: contributor }
  - { agent: reviewer, role: lead }
handoffs:
  - { from: writer, to: reviewer, artifact: the tests, gate: they pass }
  - { from: reviewer, to: writer, artifact: the findings, gate: each has a fix }
`,
}

export const BROKEN_AGENT = '---\ndescription: Never closed.\n\nBody.\n'
