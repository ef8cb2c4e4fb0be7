import type { Data, DataPath } from '../model/data.ts'
import type { Block, Finding, Located, Range, TextEdit } from '../model/document.ts'

/** A value and where it was typed. Every parser here produces these. */
export interface Node extends Located {
  data: unknown
  /** By key, or by index as a string. */
  children?: Map<string, Node>
}

/** `root` is absent when a problem is an error. */
export interface Reading {
  root?: Node
  problems: Finding[]
  misreadings?: Finding[]
}

export function error(range: Range, message: string): Finding {
  return { range, message, severity: 'error' }
}

export function warning(range: Range, message: string, fix?: TextEdit[]): Finding {
  return { range, message, severity: 'warning', ...(fix && { fix }) }
}

export function isError({ severity }: Finding): boolean {
  return severity === 'error'
}

export function listNode(items: Node[], value: Range): Node {
  const children = new Map(items.map((item, index) => [String(index), item]))
  return { data: items.map(({ data }) => data), value, children }
}

export function mappingNode(children: Map<string, Node>, value: Range): Node {
  // fromEntries defines its properties, so `__proto__` is a key like any other.
  const data: Data = Object.fromEntries([...children].map(([name, child]) => [name, child.data]))
  return { data, value, children }
}

function locate(root: Node | undefined, path: DataPath): Located | undefined {
  let node = root
  for (const step of path) node = node?.children?.get(String(step))
  return node && (node.key ? { key: node.key, value: node.value } : { value: node.value })
}

export function toBlock(
  { root, problems, misreadings = [] }: Reading,
  where: Pick<Block, 'syntax' | 'place' | 'range'>,
): Block {
  return {
    ...where,
    data: root?.data,
    problems: problems.toSorted((a, b) => a.range.start - b.range.start),
    misreadings,
    locate: (path) => locate(root, path),
  }
}
