import { isData } from '../../model/data.ts'
import {
  derived,
  fieldsOf,
  mapFields,
  mapItems,
  mapping,
  pairsOf,
  sentences,
  update,
  type Fields,
  type Value,
} from './normalize-values.ts'

/** By standard spelling: the other words for a key. */
type Spellings = Record<string, string[]>

const ATTRIBUTES: Spellings = {
  responsavel: ['responsible'],
  responsavel_type: ['responsible_type'],
  atomic_layer: [],
}
const SECTIONS: Spellings = { ...ATTRIBUTES, inputs: ['entrada'], outputs: ['saida'] }
const PARAMETER: Spellings = {
  campo: ['field', 'name'],
  tipo: ['type'],
  origem: ['source', 'origin'],
  obrigatorio: ['required'],
  validacao: ['validation'],
  destino: ['destination'],
  persistido: ['persisted'],
}

const fold = (key: string) => key.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase()

/** A second spelling of a key that is already there stays as typed. */
function respell(fields: Fields, spellings: Spellings): void {
  const typed = [...fields.keys()].map((key) => ({ key, folded: fold(key) }))
  for (const [standard, aliases] of Object.entries(spellings)) {
    if (fields.has(standard)) continue
    const match = [standard, ...aliases]
      .map((word) => typed.find(({ folded }) => folded === word))
      .find(Boolean)
    if (!match) continue
    fields.set(standard, fields.get(match.key)!)
    fields.delete(match.key)
  }
}

/** Lines such as `- path: Where to look (required)`. They state no type, so each is text. */
function parametersIn(text: string) {
  return [...text.matchAll(/^- +([^:\n]+)(?::(.*))?$/gm)].map(([, name, rest = '']) => ({
    campo: name!.trim(),
    tipo: 'string',
    ...(rest.trim() && { description: rest.trim() }),
    ...requirementIn(rest),
  }))
}

function requirementIn(text: string) {
  return /[(,] ?(?:required|obrigatorio)[,)]/.test(fold(text)) && { obrigatorio: true }
}

/** A mapping of attributes, or one pair such as `path: string (required)`. */
function parameter(item: Value): Value {
  const [pair, ...others] = pairsOf(item)
  if (pair && others.length === 0 && typeof pair[1].data === 'string') {
    const [campo, text] = [pair[0], pair[1].data]
    const isAttribute = ['campo', 'field', 'tipo'].includes(fold(campo))
    const tipo = text.split('(')[0]!.trim()
    if (!isAttribute)
      return derived(item, { campo, tipo, description: text, ...requirementIn(text) })
  }
  return mapFields(item, (fields) => respell(fields, PARAMETER))
}

function parameters(value: Value): Value {
  const listed = typeof value.data === 'string' ? parametersIn(value.data) : []
  if (listed.length > 0) return derived(value, listed)
  return mapItems(value, parameter)
}

/** `task: tidyLogs()` is the name, and the rest of the task stands beside it. */
function gatherTask(task: Value, siblings: Fields): Value {
  if (typeof task.data !== 'string' && !isData(task.data)) return task
  const own = isData(task.data) ? fieldsOf(task) : new Map([['name', task]])
  respell(own, SECTIONS)
  for (const key of Object.keys(SECTIONS)) {
    const [from, to] = key in ATTRIBUTES ? [siblings, own] : [own, siblings]
    if (!from.has(key) || to.has(key)) continue
    to.set(key, from.get(key)!)
    from.delete(key)
  }
  return mapping(task, own)
}

export function normalizeTask(fields: Fields): void {
  respell(fields, SECTIONS)
  update(fields, 'task', (task) => gatherTask(task, fields))
  const autoClaude = fieldsOf(fields.get('autoClaude'))
  for (const key of ['inputs', 'outputs']) {
    if (!fields.has(key) && autoClaude.has(key)) fields.set(key, autoClaude.get(key)!)
    update(fields, key, parameters)
  }
  update(fields, 'steps', (steps) =>
    mapItems(steps, (step) => mapFields(step, (own) => update(own, 'actions', sentences))),
  )
}
