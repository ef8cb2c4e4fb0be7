import {
  isSameContent,
  joinOwners,
  type Output,
  type Share,
  type SharedOutput,
} from '../model/artifact.ts'
import { parentOf } from '../model/paths.ts'
import { leadsOutside } from './disk.ts'
import type { Draft } from './draft.ts'
import { isOutputPath } from './paths.ts'
import { Refusal, toDiagnostic } from './problems.ts'

const NOT_ASCII = /[^ -~]/

/** The outputs by where they really go. Those that links bring together become one. */
export function placeOutputs(draft: Draft): Map<string, Output> {
  const placed = new Map<string, Output>()
  const spellings = new Map<string, string>()
  for (const output of draft.job.outputs) {
    try {
      const file = destinationOf(draft, output)
      const twin = placed.get(file)
      if (!twin) claimSpelling(spellings, placed, file, output)
      placed.set(file, twin ? unite(twin, output) : output)
    } catch (error) {
      draft.diagnostics.push(toDiagnostic(error, output.path))
    }
  }
  return placed
}

function destinationOf({ disk, prefix }: Draft, output: Output): string {
  const file = output.path.slice(prefix.length)
  if (!output.path.startsWith(prefix) || !isOutputPath(file)) {
    const message = `This output of ${originOf(output)} is not in the folder that the build may write in. Correct its name or path template.`
    throw new Refusal('unsafe-path', message)
  }
  if (!('share' in output)) return disk.locate(file) ?? leadsOutside()
  const hasJsonc = file.endsWith('.json') && disk.stat(`${file}c`) !== undefined
  return disk.locateThroughLink(hasJsonc ? `${file}c` : file) ?? leadsOutside()
}

/** macOS and Windows take names that differ only in letter case for the same file or folder. */
function claimSpelling(
  spellings: Map<string, string>,
  placed: Map<string, Output>,
  file: string,
  output: Output,
): void {
  for (let name = file; name !== ''; name = parentOf(name)) {
    const folded = (NOT_ASCII.test(name) ? name.normalize() : name).toLowerCase()
    const other = spellings.get(folded)
    if (other === undefined) spellings.set(folded, name)
    else if (other !== name) throw collision(output, `differs only in letter case from ${other}`)
    else if (name === file || placed.has(name)) {
      throw collision(output, `needs ${name} to be both a file and a folder`)
    } else return
  }
}

function unite(first: Output, second: Output): Output {
  const owners = joinOwners([first, second])
  if ('share' in first && 'share' in second) {
    const share = uniteShares(first, second)
    if (share) return { ...first, ...owners, share }
  } else if ('content' in first && 'content' in second && isSameContent(first, second)) {
    return { ...first, ...owners }
  }
  throw collision(second, `lands on the same file as ${first.path}, with other content`)
}

function uniteShares(first: SharedOutput, second: SharedOutput): Share | undefined {
  const [a, b] = [first.share, second.share]
  if (a.format === 'markdown' && b.format === 'markdown') {
    // An import of the other name would now be the file importing itself.
    const imports = [`@${first.path}`, `@${second.path}`]
    const sections = [...a.sections, ...b.sections]
    return { ...a, sections: sections.filter(({ text }) => !imports.includes(text.trim())) }
  }
  if (a.format === 'markdown' || b.format !== a.format) return undefined
  return { ...a, entries: [...a.entries, ...b.entries] }
}

function collision(output: Output, reason: string): Refusal {
  const message = `This output of ${originOf(output)} ${reason}. Rename one of the sources, or remove the link if one joins them.`
  return new Refusal('output-collision', message)
}

function originOf({ sources, targets }: Output): string {
  return (sources.length > 0 ? sources : targets).join(', ')
}
