// Reads the files that a body includes, and refuses those that must not end up in a prompt.
import { posix } from 'node:path'
import { generatedBlock } from '../composition/directives.ts'
import type { Body } from '../composition/draft.ts'
import { barrier, holdsSecrets } from '../discover/private.ts'
import type { Tree } from '../discover/tree.ts'
import { asOnDisk } from '../discover/typed-paths.ts'
import { encodingProblem, parseDocument } from '../document/index.ts'
import { positionFinder } from '../document/lines.ts'
import { isData } from '../model/data.ts'
import type { Position } from '../model/diagnostic.ts'
import type { Document } from '../model/document.ts'
import { nearest } from '../model/names.ts'
import type { Config } from '../model/options.ts'
import { nameOf, parentOf } from '../model/paths.ts'
import { decodeText, withLf } from '../model/text.ts'
import { originOf } from '../readers/origin.ts'

export interface Fragment extends Body {
  positionAt: (offset: number) => Position
}

const isOutside = (path: string) => /^(?:\.\.(?:\/|$)|\/|[a-z]:)/i.test(path)

const REASONS = {
  outside: 'is outside the project. Put a copy inside it.',
  secret: 'may hold secrets, so it is never included.',
  output: 'is output of this build. Include its source.',
}

function missing(path: string, tree: Tree): string {
  const names = tree.list(parentOf(path)).map(({ name }) => name)
  const meant = nearest(nameOf(path), names) ?? names.find((name) => name === `${nameOf(path)}.md`)
  const advice = meant
    ? `Did you mean "${meant}"?`
    : 'A path starts at the file that includes it, or with "/" at the root.'
  return `${path} does not exist. ${advice}`
}

/** Frontmatter describes a Markdown file, and is no part of its text unless that is shown as code. */
function documentOf(path: string, content: string, isInCode: boolean): Document {
  const parsed = !isInCode && /\.(?:mdc?|markdown)$/i.test(path) && parseDocument(path, content)
  if (parsed && (!parsed.block || isData(parsed.block.data))) return parsed
  const text = content.replace(/^\ufeff+/, '')
  return { path, text, body: withLf(text), bodyStart: 0, positionAt: positionFinder(text) }
}

export function fragmentPath(written: string, from: string): string {
  const path = written.replace(/^(["'])(.*)\1$/, '$2').replaceAll('\\', '/')
  return posix.join(path.startsWith('/') ? '.' : parentOf(from) || '.', path)
}

/** The fragment, or why the definition at `source` cannot include it. */
export function readFragment(
  typed: string,
  isInCode: boolean,
  source: string,
  { outDir }: Config,
  tree: Tree,
): Fragment | string {
  const isOutput = (file: string) => file.startsWith(`${outDir}/`) && 'output'
  const written = isOutside(typed) ? 'outside' : holdsSecrets(typed) ? 'secret' : isOutput(typed)
  if (written) return `${typed} ${REASONS[written]}`
  const path = asOnDisk(tree, typed)
  const real = tree.resolve(path)
  const linked = real && (barrier(tree, path, source) ?? isOutput(real.path))
  if (linked) return `${path} leads to a file that ${REASONS[linked]}`
  if (real && !real.isFile) return `${path} is not a file. Name one file.`
  let bytes: Uint8Array
  try {
    // Also when it is missing, so that a watcher sees it appear.
    bytes = tree.read(path)
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    return real ? `Cannot read ${path} (${code}). Check its permissions.` : missing(path, tree)
  }
  const document = documentOf(path, decodeText(bytes), isInCode)
  const garbled = encodingProblem(bytes)
  if (garbled) {
    const { line, column } = document.positionAt(garbled.range.start)
    return `${path}:${line}:${column}: ${garbled.message}`
  }
  if (generatedBlock(document.body))
    return `${path} holds output of this build, which would grow each time. Include its source.`
  const origin = originOf(document, {})
  return {
    path,
    identity: real?.path ?? path,
    text: document.body,
    positionAt: (offset) => origin.locate(['body', offset]),
  }
}
