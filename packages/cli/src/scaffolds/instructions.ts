// The kinds that are text for a model.
import { titleOf, toMarkdown, type Scaffold } from './scaffold.ts'

export const agent: Scaffold = ({ id, base, description }) => [
  {
    path: `${base}agents/${id}.md`,
    text: toMarkdown(
      { name: id, description: description ?? `Handles ${id} work. Use when asked for ${id}.` },
      `You are the ${id} agent.`,
      'Read the code that the request touches, do the work, and report what you found.',
    ),
  },
]

export const skill: Scaffold = ({ id, base, description }) => [
  {
    path: `${base}skills/${id}/SKILL.md`,
    text: toMarkdown(
      {
        name: id,
        description: description ?? `Gives the steps for ${id}. Use when asked for ${id}.`,
        metadata: { version: '0.1.0' },
      },
      `# ${titleOf(id)}`,
      '1. Gather what the work needs.\n2. Do the work.\n3. Check the result, and report it.',
    ),
  },
]

export const command: Scaffold = ({ id, base, description }) => [
  {
    path: `${base}commands/${id}.md`,
    text: toMarkdown(
      { description: description ?? `Runs ${id} on a subject.`, 'argument-hint': '<subject>' },
      `Carry out ${id} for this subject, and report the result: $ARGUMENTS`,
    ),
  },
]

export const rule: Scaffold = ({ id, base, description }) => [
  {
    path: `${base}rules/${id}.md`,
    text: toMarkdown(
      { description: description ?? `This project's conventions for ${id}.` },
      `# ${titleOf(id)}`,
      '- Follow the style of the surrounding code.',
    ),
  },
]

export const task: Scaffold = ({ id, base, description }) => [
  {
    path: `${base}tasks/${id}.md`,
    text: toMarkdown(
      { description: description ?? `Carries out ${id}, step by step.` },
      `# ${titleOf(id)}`,
      // The brackets tell a task from a to-do item.
      `\`\`\`yaml\ntask: ${id}()\nresponsavel: Agent\nautoClaude:\n  version: '3.0'\n\`\`\``,
      '## Steps',
      '1. Confirm the inputs.\n2. Do the work.\n3. Check the result, and report it.',
    ),
  },
]

export const prompt: Scaffold = ({ id, base, description }) => [
  {
    path: `${base}prompts/${id}.md`,
    text: toMarkdown(
      { description: description ?? `Reusable instructions for ${id}.` },
      'State your assumptions first. Then answer, and give the evidence for each claim.',
    ),
  },
]

export const template: Scaffold = ({ id, base, description }) => [
  {
    path: `${base}templates/${id}.md`,
    text: toMarkdown(
      { description: description ?? `The outline of each ${id} document.` },
      `# ${titleOf(id)}`,
      '## Summary',
      'The main point, in two sentences.',
      '## Details',
      'The facts and the reasons behind it.',
    ),
  },
]

export const soul: Scaffold = ({ id, base, description, agents }) => [
  {
    path: base + (agents.includes(id) ? `agents/${id}.soul.md` : 'SOUL.md'),
    text: toMarkdown(
      { description: description ?? `The character and voice of ${id}.` },
      `# ${titleOf(id)}`,
      ...['## Who I Am', 'A careful colleague who speaks plainly.'],
      ...['## Worldview', 'Software is read more often than it is written.'],
      ...['## Opinions', 'A small change with a test beats a large one without.'],
      ...['## Vocabulary', 'I use the words that the project already uses.'],
      ...['## Boundaries', 'I say so when I do not know.'],
    ),
  },
]
