import type { BehaviorInput } from './extension.ts'

/** The environment variable in which a script finds an input. */
export function inputVariable(name: string): string {
  return `INPUT_${name.toUpperCase().replace(/[^A-Z0-9]/g, '_')}`
}

/** Why `text` is no value for the input, completing "It …". */
export function inputProblem({ type, values }: BehaviorInput, text: string): string | undefined {
  if (values) return values.includes(text) ? undefined : `must be one of ${values.join(', ')}`
  if (type === 'number' && !/^-?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i.test(text))
    return 'must be a number'
  if (type === 'boolean' && text !== 'true' && text !== 'false') return 'must be true or false'
  if (type === 'path' && text === '') return 'must be a path'
  return text.includes('\0') ? 'must not hold a null character' : undefined
}

export function defaultVariables(inputs: BehaviorInput[] = []): Record<string, string> {
  return Object.fromEntries(
    inputs.flatMap(({ name, default: value }) =>
      value === undefined ? [] : [[inputVariable(name), String(value)]],
    ),
  )
}
