import type { Document } from '../model/document.ts'
import { isInFragments, nameOf } from '../model/paths.ts'
import type { Placement } from '../model/source.ts'
import { isMarkdown, peek } from './definition.ts'
import { opening } from './summary.ts'

const ABOUT_THE_FOLDER =
  /^(?:README|MEMORY|CHANGELOG|DEPLOY|LICENSE|CONTRIBUTING|CLAUDE|AGENTS|(?:[A-Z]+[-_])*INDEX)(?:\.[\w-]+)?\.(?:md|MD)$/
const PLACEHOLDER = /^(?:<[^>]+>|\{\{.+\}\})$/

/** Whether the name alone, such as `README.md`, shows that a file is no definition. */
export function isAboutItsFolder(path: string): boolean {
  return ABOUT_THE_FOLDER.test(nameOf(path))
}

/** Why a Markdown file that sits among definitions is not one. */
export function impostorReason(document: Document, placement: Placement): string | undefined {
  if (!isMarkdown(document) || placement.isProjectMemory) return undefined
  const { path, block } = document
  const file = nameOf(path)
  // With frontmatter, `readme.md` is a command that writes one.
  if (isAboutItsFolder(path) || (!block && /^(?:readme|index)\.md$/i.test(file))) {
    return 'it is a page about its folder. If it is a definition, rename it.'
  }
  if (!placement.declared && isInFragments(path)) {
    return 'it is a fragment, for other sources to include. If it is a definition, move it or list it under "kinds".'
  }
  const name = peek(document, 'name')
  if (typeof name === 'string' && PLACEHOLDER.test(name)) {
    return `it is a template, with the placeholder ${name} for a name.`
  }
  if (block || placement.declared || placement.folder !== undefined) return undefined
  if (/(?:^|\/)_?templates\/[^/]*template[^/]*$/i.test(path)) {
    return 'it is a template. If it is a definition, give it frontmatter.'
  }
  if (/\/knowledge\//.test(path))
    return 'it is knowledge, which goes with the source that names it.'
  if (placement.kind === 'agent' && !/\.agent\.md$/i.test(file) && !addressesModel(document)) {
    return 'it has no frontmatter. If it is an agent, add some with a "name" and a "description".'
  }
  return undefined
}

function addressesModel({ body }: Document): boolean {
  return /^(?:You(?: are|'re|’re)|Your (?:job|role|task)|Act as)\b/.test(opening(body).paragraph)
}
