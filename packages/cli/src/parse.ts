import { parseArgs } from 'node:util'
import { didYouMean } from '../../core/src/index.ts'
import type { Flag } from './command.ts'

type Flags = Record<string, Flag>

interface Parsed {
  flags: Record<string, unknown>
  positionals: string[]
  problems: string[]
}

export function parse(args: string[], flags: Flags): Parsed {
  const options = Object.fromEntries(
    Object.entries(flags).map(([name, { value, multiple = false, short }]) => [
      name,
      { type: value ? 'string' : 'boolean', multiple, ...(short && { short }) } as const,
    ]),
  )
  // Strict mode stops at the first mistake, and suggests nothing.
  const { values, positionals, tokens } = parseArgs({ args, options, strict: false, tokens: true })
  const problems = tokens.flatMap(
    (token) => (token.kind === 'option' && problemWith(token, flags)) || [],
  )
  for (const [name, { excludes }] of Object.entries(flags)) {
    if (excludes && name in values && excludes in values) {
      problems.push(`--${name} cannot be used with --${excludes}. Leave one of them out.`)
    }
  }
  return { flags: values, positionals, problems }
}

interface Given {
  name: string
  rawName: string
  value?: string
  inlineValue?: boolean
}

function problemWith(
  { name, rawName, value, inlineValue }: Given,
  flags: Flags,
): string | undefined {
  const flag = Object.hasOwn(flags, name) ? flags[name] : undefined
  if (!flag) {
    const known = Object.keys(flags).map((other) => `--${other}`)
    return `Unknown option "${rawName}".${didYouMean(rawName, known)}`
  }
  if (!flag.value) return value === undefined ? undefined : `${rawName} takes no value.`
  const tookNextFlag = !inlineValue && value?.startsWith('-')
  const lacksName = flag.value.includes('=') && !/^[^=]+=/.test(value ?? '')
  return !value || tookNextFlag || lacksName
    ? `${rawName} needs a value: ${rawName} <${flag.value}>.`
    : undefined
}

/** The names in a flag that may be repeated, and may list several each time. */
export function splitLists(lists?: string[]): string[] | undefined {
  return lists?.flatMap((list) => list.split(/[\s,]+/).filter(Boolean))
}
