// Parses TOML into located nodes.
import type * as Toml from 'toml-eslint-parser'
import type { Range } from '../types/document.ts'
import { lazyModule } from '../utils/memo.ts'
import {
  error,
  invisibleCause,
  listNode,
  mappingNode,
  MAX_NESTING_DEPTH,
  tooDeep,
  type Node,
  type Reading,
} from './nodes.ts'

const toml = lazyModule<typeof Toml>('toml-eslint-parser')

const rangeOf = ({ range: [start, end] }: { range: [number, number] }): Range => ({ start, end })

/** A table can be added to further down, so its data is collected at the end. */
interface Draft extends Omit<Node, 'children'> {
  children?: Map<string, Draft>
  isList?: boolean
}

function descend(table: Draft, path: (string | number)[], key: Range, value: Range): Draft {
  for (const step of path) {
    const children = (table.children ??= new Map<string, Draft>())
    if (typeof step === 'number') table.isList = true
    const child = children.get(String(step)) ?? { data: {}, key, value }
    children.set(String(step), child)
    table = child
  }
  return table
}

function assign(table: Draft, { key, value }: Toml.AST.TOMLKeyValue) {
  const path = toml().getStaticTOMLValue(key)
  Object.assign(descend(table, path, rangeOf(key), rangeOf(value)), draftOf(value))
}

function draftOf(node: Toml.AST.TOMLContentNode): Draft {
  const value = rangeOf(node)
  if (node.type === 'TOMLValue') {
    return { data: 'datetime' in node ? node.datetime : node.value, value }
  }
  if (node.type === 'TOMLArray') {
    const items = node.elements.map((item, index) => [String(index), draftOf(item)] as const)
    return { data: [], value, children: new Map(items), isList: true }
  }
  const table = { data: {}, value }
  for (const pair of node.body) assign(table, pair)
  return table
}

function finish({ children, isList, ...node }: Draft, depth = 0): Node {
  if (!children) return node
  if (depth > MAX_NESTING_DEPTH) throw new RangeError('Too deep')
  const entries = new Map([...children].map(([name, child]) => [name, finish(child, depth + 1)]))
  const whole = isList
    ? listNode([...entries.values()], node.value)
    : mappingNode(entries, node.value)
  return { ...node, ...whole }
}

export function readToml(text: string): Reading {
  try {
    const root: Draft = { data: {}, value: { start: 0, end: text.length } }
    for (const node of toml().parseTOML(text, { tomlVersion: '1.1' }).body[0].body) {
      if (node.type === 'TOMLKeyValue') assign(root, node)
      else {
        const table = descend(root, node.resolvedKey, rangeOf(node.key), rangeOf(node))
        for (const pair of node.body) assign(table, pair)
      }
    }
    return { root: finish(root), problems: [] }
  } catch (cause) {
    if (cause instanceof RangeError) return { problems: [tooDeep(0)] }
    if (!(cause instanceof toml().ParseError)) throw cause
    const start = Math.max(0, Math.min(cause.index, text.length - 1))
    const message =
      invisibleCause(text.slice(start)) ??
      `This is not valid TOML. ${cause.message.replace(/\.$/, '')}.`
    return { problems: [error('invalidToml', { start, end: start + 1 }, message)] }
  }
}
