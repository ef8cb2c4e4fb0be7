import { isInside, type Entry, type Tree } from './tree.ts'

/** Everything but folders below `start`, in order. Links are followed, but not in a circle. */
export function walk(
  tree: Tree,
  start: string,
  accept: (entry: Entry) => boolean = () => true,
): Entry[] {
  const found: Entry[] = []
  const visit = (folder: string, trail: string[]) => {
    for (const entry of tree.list(folder)) {
      const { link } = entry
      const isLoop =
        link !== undefined && trail.some((above) => isInside(tree.realPath(above), link))
      if (isLoop || !accept(entry)) continue
      if (entry.type !== 'folder') found.push(entry)
      else visit(entry.path, [entry.path, ...trail])
    }
  }
  visit(start, [start])
  return found
}
