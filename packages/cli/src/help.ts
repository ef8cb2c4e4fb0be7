import type { Command, Flag } from './command.ts'
import { COMMANDS, GLOBAL_FLAGS, HELP_FLAG } from './table.ts'

export function generalHelp(): string {
  const commands = Object.entries(COMMANDS).map(([name, { usage, summary }]): Row => [
    `${name} ${usage}`,
    summary,
  ])
  return [
    'Usage: agentmill <command> [options]',
    section('Commands', commands),
    section('Options', flagRows(GLOBAL_FLAGS)),
    'Run "agentmill <command> --help" for the options of a command.',
  ].join('\n\n')
}

export function commandHelp(name: string, { usage, summary, flags }: Command): string {
  return [
    `Usage: agentmill ${name} ${usage} [options]`,
    `${summary}.`,
    section('Options', flagRows({ ...flags, ...HELP_FLAG })),
  ].join('\n\n')
}

type Row = [term: string, summary: string]

function flagRows(flags: Record<string, Flag>): Row[] {
  return Object.entries(flags).map(([name, { short, value, summary }]) => [
    `${short ? `-${short}, ` : ''}--${name}${value ? ` <${value}>` : ''}`,
    summary,
  ])
}

function section(title: string, rows: Row[]): string {
  const width = Math.max(...rows.map(([term]) => term.length))
  const lines = rows.map(([term, summary]) => `  ${term.padEnd(width)}  ${summary}`)
  return [`${title}:`, ...lines].join('\n')
}
