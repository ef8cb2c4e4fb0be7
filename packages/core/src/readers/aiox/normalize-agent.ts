import { defined, isData } from '../../model/data.ts'
import {
  derived,
  fieldsOf,
  list,
  mapFields,
  mapItems,
  pairsOf,
  sentences,
  update,
  type Fields,
  type Value,
} from './normalize-values.ts'

const SENTENCE_LISTS = [
  'IDE-FILE-RESOLUTION',
  'REQUEST-RESOLUTION',
  'activation-instructions',
  'core_principles',
]

/** `lint {path}: Check a file`, where the value may also be a mapping of the other keys. */
function commandFrom([usage, value]: [string, Value]): Value {
  const [, name, args] = /^(\S*)\s*(.+)?$/s.exec(usage.trim())!
  const details = isData(value.data) ? value : derived(value, { description: value.data })
  return mapFields(details, (fields) => {
    for (const [key, text] of Object.entries(defined({ name, args }))) {
      if (!fields.has(key)) fields.set(key, derived(value, text))
    }
  })
}

function commandList(commands: Value): Value {
  if (isData(commands.data)) return list(commands, pairsOf(commands).map(commandFrom))
  return mapItems(commands, (item) => {
    const [pair, ...others] = pairsOf(item)
    const isPair = pair && others.length === 0 && !['name', 'description'].includes(pair[0])
    return isPair ? commandFrom(pair) : item
  })
}

export function normalizeAgent(fields: Fields): void {
  for (const key of SENTENCE_LISTS) update(fields, key, sentences)
  update(fields, 'commands', commandList)
  update(fields, 'dependencies', (value) => mapFields(value, () => undefined))
  update(fields, 'persona', (persona) =>
    mapFields(persona, (own) => update(own, 'core_principles', sentences)),
  )
  const principles = fieldsOf(fields.get('persona')).get('core_principles')
  if (principles && !fields.has('core_principles')) {
    fields.set('core_principles', principles)
    update(fields, 'persona', (persona) =>
      mapFields(persona, (own) => own.delete('core_principles')),
    )
  }
}
