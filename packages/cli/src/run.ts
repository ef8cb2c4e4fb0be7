// Parses the command line, and runs a command or shows its help.
import { parseArgs } from 'node:util'
import { didYouMean } from '../../core/src/index.ts'
import {
  EXIT,
  print,
  printJson,
  printProblem,
  version,
  type Command,
  type Flag,
} from './command.ts'
import { COMMANDS, GLOBAL_FLAGS, HELP_FLAG } from './table.ts'
import { tuneV8 } from './v8-flags.ts'

type Flags = Record<string, Flag>

/** Returns the exit code. */
export async function run(args: string[]): Promise<number> {
  const [name = '', ...rest] = args
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined
  if (!command && name && !name.startsWith('-')) {
    const hint = didYouMean(name, Object.keys(COMMANDS))
    return badUsage(args, [`Unknown command "${name}".${hint}`], 'agentmill')
  }

  const flags = { ...command?.flags, ...GLOBAL_FLAGS }
  const input = command?.takesProse ? parseProse(rest, flags) : parse(command ? rest : args, flags)
  if (input.flags.help) return show(command ? commandHelp(name, command) : generalHelp())
  if (input.flags.version) return show(version())
  if (!command) {
    const hint = suggestFlag(name, GLOBAL_FLAGS)
    const names = Object.keys(COMMANDS).join(', ')
    return badUsage(args, [`Name a command first: ${names}.${hint}`], 'agentmill')
  }
  if (input.problems.length > 0) return badUsage(args, input.problems, `agentmill ${name}`)
  const loaded = await command.load(input)
  // A build first looks whether it has any work.
  if (name !== 'build') tuneV8()
  return loaded.run(input)
}

function show(text: string): number {
  print(text)
  return EXIT.ok
}

function badUsage(args: string[], problems: string[], invocation: string): number {
  // Looked for in the raw arguments, because a flag that lacks its value swallows the next one.
  if (args.includes('--json')) {
    const code = 'invalid-option'
    const diagnostics = problems.map((message) => ({ severity: 'error', code, message }))
    printJson({ sources: [], artifacts: [], diagnostics })
  } else {
    printProblem([...problems, `Run "${invocation} --help" for usage.`].join('\n'))
  }
  return EXIT.badUsage
}

function parse(args: string[], flags: Flags) {
  const options = Object.fromEntries(
    Object.entries(flags).map(([name, { value, multiple = false, short }]) => [
      name,
      { type: value ? 'string' : 'boolean', multiple, ...(short && { short }) } as const,
    ]),
  )
  // Strict mode stops at the first error, and suggests nothing.
  const { values, positionals, tokens } = parseArgs({ args, options, strict: false, tokens: true })
  const problems = tokens.flatMap(
    (token) => (token.kind === 'option' && problemWith(token, flags)) || [],
  )
  for (const [name, { excludes = [] }] of Object.entries(flags)) {
    for (const other of [excludes].flat()) {
      if (name in values && other in values)
        problems.push(`--${name} cannot be used with --${other}. Leave one of them out.`)
    }
  }
  return { flags: values, positionals, problems }
}

/** No option has a space in its name. No argument can hold a null character, so that marks them. */
function parseProse(args: string[], flags: Flags): ReturnType<typeof parse> {
  const marked = args.map((arg) => (/^-[^=]*\s/.test(arg) ? `\0${arg}` : arg))
  const input = parse(marked, flags)
  const values = Object.values(input.flags).filter((value) => String(value).startsWith('\0'))
  if (values.length > 0) return parse(args, flags)
  return { ...input, positionals: input.positionals.map((arg) => arg.replace('\0', '')) }
}

function suggestFlag(typed: string, flags: Flags): string {
  const known = Object.keys(flags).map((name) => `--${name}`)
  return didYouMean(typed, known)
}

interface OptionToken {
  name: string
  rawName: string
  value?: string
  inlineValue?: boolean
}

function problemWith(token: OptionToken, flags: Flags): string | undefined {
  const { name, rawName, value, inlineValue } = token
  const flag = Object.hasOwn(flags, name) ? flags[name] : undefined
  if (!flag) return `Unknown option "${rawName}".${suggestFlag(rawName, flags)}`
  if (!flag.value) return value === undefined ? undefined : `${rawName} takes no value.`
  const tookNextFlag = !inlineValue && value?.startsWith('-')
  const lacksName = flag.value.includes('=') && !/^[^=]+=/.test(value ?? '')
  if (!value || tookNextFlag || lacksName)
    return `${rawName} needs a value: ${rawName} <${flag.value}>.`
  const { choices } = flag
  return choices && !choices.includes(value)
    ? `Unknown ${name} "${value}".${didYouMean(value, choices)} Choose from: ${choices.join(', ')}.`
    : undefined
}

/** The names in a flag that may be repeated, and may list several each time. */
export function splitLists(lists?: string[]): string[] | undefined {
  return lists?.flatMap((list) => list.split(/[\s,]+/).filter(Boolean))
}

function generalHelp(): string {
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

function commandHelp(name: string, { usage, summary, details, flags }: Command): string {
  return [
    `Usage: agentmill ${name} ${usage} [options]`,
    `${summary}.`,
    ...(details ? [wrap(details)] : []),
    section('Options', flagRows({ ...flags, ...HELP_FLAG })),
  ].join('\n\n')
}

function wrap(text: string): string {
  return text.replace(/(.{1,80})(?: |$)/g, '$1\n').trimEnd()
}

type Row = [term: string, summary: string]

function flagRows(flags: Flags): Row[] {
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
