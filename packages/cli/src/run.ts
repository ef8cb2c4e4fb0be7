import { createRequire } from 'node:module'
import { didYouMean } from '../../core/src/index.ts'
import { EXIT } from './exit.ts'
import { commandHelp, generalHelp } from './help.ts'
import { parse } from './parse.ts'
import { print, printJson, printProblem } from './print.ts'
import { COMMANDS, GLOBAL_FLAGS } from './table.ts'

/** Returns the exit code. */
export async function run(args: string[]): Promise<number> {
  const [name = '', ...rest] = args
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined
  if (!command && name && !name.startsWith('-')) {
    const hint = didYouMean(name, Object.keys(COMMANDS))
    return badUsage(args, [`Unknown command "${name}".${hint}`], 'agentmill')
  }

  const input = parse(command ? rest : args, { ...command?.flags, ...GLOBAL_FLAGS })
  if (input.flags.help) return show(command ? commandHelp(name, command) : generalHelp())
  if (input.flags.version) return show(version())
  if (!command) {
    const hint = didYouMean(
      name,
      Object.keys(GLOBAL_FLAGS).map((flag) => `--${flag}`),
    )
    const names = Object.keys(COMMANDS).join(', ')
    return badUsage(args, [`Name a command first: ${names}.${hint}`], 'agentmill')
  }
  if (input.problems.length > 0) return badUsage(args, input.problems, `agentmill ${name}`)
  return (await command.load()).run(input)
}

function show(text: string): number {
  print(text)
  return EXIT.ok
}

function version(): string {
  const manifest = createRequire(import.meta.url)('agentmill/package.json') as { version: string }
  return manifest.version
}

function badUsage(args: string[], problems: string[], invocation: string): number {
  // Looked for in the raw arguments, because a flag that lacks its value swallows the next one.
  if (args.includes('--json')) {
    const diagnostics = problems.map((message) => ({
      severity: 'error',
      code: 'invalid-option',
      message,
    }))
    printJson({ sources: [], artifacts: [], diagnostics })
  } else {
    printProblem([...problems, `Run "${invocation} --help" for usage.`].join('\n'))
  }
  return EXIT.badUsage
}
