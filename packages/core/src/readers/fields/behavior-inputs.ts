import { inputProblem, inputVariable } from '../../model/behavior-inputs.ts'
import { defined, type Data } from '../../model/data.ts'
import type { BehaviorInput } from '../../model/extension.ts'
import { unknownWord, type Fault } from './behavior-hooks.ts'
import { strings } from './values.ts'

const TYPES = ['string', 'number', 'boolean', 'enum', 'path']

/** The schema reports values of the wrong form; this reports those that do not fit together. */
export function readInputs(written: Data[], fault: Fault): BehaviorInput[] {
  const names = new Map<string, string>()
  return written.flatMap((raw, index) => {
    if (typeof raw.name !== 'string' || typeof (raw.type ?? '') !== 'string') return []
    const values = strings(raw.values)
    const input = defined({
      name: raw.name,
      type: raw.type ?? (values ? 'enum' : 'string'),
      required: raw.required,
      description: raw.description,
      default: raw.default,
      values,
    }) as BehaviorInput
    const { name, type, default: fallback } = input

    const variable = inputVariable(name)
    const namesake = names.get(variable)
    if (namesake !== undefined) {
      const message = `"${namesake}" already reaches the script as ${variable}. Rename one input.`
      fault(['inputs', index, 'name'], message)
    }
    names.set(variable, name)

    if (!TYPES.includes(type)) {
      fault(['inputs', index, 'type'], unknownWord('a type', type, TYPES))
    } else if (type === 'enum' && !values?.length) {
      fault(['inputs', index, 'type'], 'An "enum" input needs "values", such as [low, high].')
    } else if (fallback !== undefined) {
      const problem = inputProblem(input, String(fallback))
      if (problem) fault(['inputs', index, 'default'], `The default of "${name}" ${problem}.`)
    }
    return [input]
  })
}
