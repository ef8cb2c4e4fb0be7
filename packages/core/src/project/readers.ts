// Opens a source, and hands it to the reader that recognises it.
import { aioxReader, aioxTeamReader } from '../formats/aiox/read.ts'
import { manifestReader } from '../formats/aiwg/manifest.ts'
import { irReader } from '../formats/ir/read.ts'
import { unreadable, type Tree } from '../fs/tree.ts'
import { KIND_MODULES } from '../kinds/index.ts'
import { encodingProblem, parseDocument } from '../parse/document.ts'
import { isTooLong } from '../parse/nodes.ts'
import { PLATFORMS } from '../platforms/index.ts'
import { canonicalTarget, DEFAULT_DIALECT, NEUTRAL_DIALECT } from '../platforms/names.ts'
import { isMarkdown, opening, peek } from '../read/definition.ts'
import { keepFor } from '../read/fields.ts'
import { readInstructions } from '../read/instructions.ts'
import type { Definition } from '../types/definition.ts'
import type { Diagnostic } from '../types/diagnostic.ts'
import type { Document } from '../types/document.ts'
import type { Kind } from '../types/kind.ts'
import type { Placement, Reader, SkippedFile, Source } from '../types/source.ts'
import { isData } from '../utils/data.ts'
import { errorsOnly } from '../utils/diagnostics.ts'
import { memoized } from '../utils/memo.ts'
import { isInFragments, nameOf, parentOf } from '../utils/paths.ts'
import { decodeText, withLf } from '../utils/text.ts'
import { holdsSecrets } from './assets.ts'
import { withInlineParts, withListedFields } from './plugin-inline.ts'
import { partReader } from './plugin-readers.ts'
import { settingsReader } from './settings/read.ts'

/** A wrongly encoded file has both: its document can still show that it is not a definition. */
type Opened = { document: Document; error?: Diagnostic } | { document?: never; error: Diagnostic }

export function unreadableFile(path: string, message: string): Diagnostic {
  return { severity: 'error', code: 'unreadable-file', message, path }
}

export function openDocument(tree: Tree, path: string): Opened {
  const link = tree.find(parentOf(path), nameOf(path))?.link
  if (link && holdsSecrets(nameOf(link.replaceAll('\\', '/')))) {
    const message = 'This link leads to a file that may hold secrets. Remove it.'
    return { error: unreadableFile(path, message) }
  }
  let bytes: Uint8Array
  try {
    bytes = tree.readSource(path)
  } catch (error) {
    return { error: unreadable(path, error) }
  }
  const text = decodeText(bytes)
  const document = parseDocument(path, text)
  const badEncoding = encodingProblem(bytes, text)
  if (!badEncoding) return { document }
  const position = document.positionAt(badEncoding.range.start)
  return { document, error: { ...unreadableFile(path, badEncoding.message), ...position } }
}

/** A full manifest keeps its body in a separate file. */
export function withBodyFile(
  definition: Definition,
  path: string,
  tree: Tree,
  diagnostics: Diagnostic[],
): Definition {
  const { document, error } = openDocument(tree, path)
  if (error) diagnostics.push(error)
  if (error || !document) return definition
  // A template's frontmatter belongs to the document that is made from it.
  const isWhole = definition.kind === 'template'
  if (document.block && !isWhole) {
    const message = `This file is the body of ${definition.origin.path}, so its frontmatter is ignored. Move the keys to the manifest.`
    const place = { path, line: 1, column: 1 }
    diagnostics.push({
      severity: 'warning',
      code: 'dropped-field',
      topic: 'frontmatter of a body ignored',
      message,
      ...place,
    })
  }
  const files = definition.files?.filter((file) => file.path !== nameOf(path))
  const body = isWhole ? withLf(document.text) : document.body
  return { ...definition, body, files: files?.length ? files : undefined }
}

const ABOUT_THE_FOLDER =
  /^(?:README|MEMORY|CHANGELOG|DEPLOY|LICENSE|CONTRIBUTING|CLAUDE|AGENTS|(?:[A-Z]+[-_])*INDEX)(?:\.[\w-]+)?\.(?:md|MD)$/
const FOR_MAINTAINERS =
  /^(?:DEVELOPING|DEVELOPERS|HACKING|AUTHORS|MAINTAINERS|CODE_OF_CONDUCT)\.md$/
const PLACEHOLDER = /^(?:<[^>]+>|\{\{.+\}\})$/

/** Whether the name alone, such as `README.md`, shows that a file is no definition. */
export function isAboutItsFolder(path: string): boolean {
  return ABOUT_THE_FOLDER.test(nameOf(path))
}

/** Why a Markdown file that sits among definitions is not one. */
function reasonToSkip(document: Document, placement: Placement): string | undefined {
  if (!isMarkdown(document) || placement.isProjectMemory || placement.part || placement.fields)
    return undefined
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
  if (placement.kind === 'skill' && FOR_MAINTAINERS.test(file)) {
    return 'it is a page about its folder. If it is a skill, give it frontmatter.'
  }
  if (/(?:^|\/)_?templates\/[^/]*template[^/]*$/i.test(path)) {
    return 'it is a template. If it is a definition, give it frontmatter.'
  }
  if (/\/knowledge\//.test(path))
    return 'it is knowledge, which goes with the source that names it.'
  if (
    placement.kind === 'agent' &&
    !/\.(?:agent|chatmode)\.md$/i.test(file) &&
    !addressesModel(document)
  ) {
    return 'it has no frontmatter. If it is an agent, add some with a "name" and a "description".'
  }
  return undefined
}

function addressesModel({ body }: Document): boolean {
  return /^(?:You(?: are|'re|’re)|Your (?:job|role|task)|Act as)\b/.test(opening(body).paragraph)
}

const DIALECTS = PLATFORMS.flatMap(({ dialect }) => dialect ?? [])
const COMPLETIONS = DIALECTS.flatMap((dialect) => dialect.complete?.bind(dialect) ?? [])

/** The first that recognises a document reads it, so the most general come last. */
const READERS: Reader[] = [
  partReader,
  settingsReader,
  irReader,
  ...DIALECTS.flatMap(({ readers }) => readers.filter((reader) => reader.hasSignature)),
  manifestReader,
  aioxTeamReader,
  aioxReader,
  ...DIALECTS.flatMap(({ readers }) => readers),
  ...Object.values(KIND_MODULES).flatMap(({ reader }) => reader ?? []),
]

const readersOf = memoized((kind: Kind) => READERS.filter(({ kinds }) => kinds.includes(kind)))

/** Only these have dialects that one could take for another. */
const PROMPT_KINDS: Kind[] = ['agent', 'skill', 'command', 'rule']

/** Where the platform is known, no other's dialect is guessed. A file's ending still counts. */
function mayRead(reader: Reader, { path }: Document, { kind, platform }: Placement): boolean {
  if (!platform || !PROMPT_KINDS.includes(kind) || !/\.md$/i.test(path)) return true
  const owner = PLATFORMS.find(({ dialect }) => dialect?.readers.includes(reader))
  return !owner || owner.id === platform || platform === NEUTRAL_DIALECT
}

/** The key `dialect` says for a file anywhere what a client's folder says for those in it. */
function withStatedDialect(document: Document, placement: Placement): [Document, Placement] {
  const { block } = document
  if (!isData(block?.data) || typeof block.data.dialect !== 'string') return [document, placement]
  const { dialect, ...data } = block.data
  const stated = canonicalTarget(dialect)
  const platform = PLATFORMS.find(({ id }) => id === stated)?.id
  if (!platform || block.place !== 'frontmatter' || !PROMPT_KINDS.includes(placement.kind))
    return [document, placement]
  return [
    { ...document, block: { ...block, data } },
    { ...placement, platform },
  ]
}

/** Skills are one standard, read in the default dialect. A client's further keys go back to it. */
function withClientKeys(source: Source): Source {
  const { definition, placement } = source
  const platform = PLATFORMS.find(({ id }) => id === placement.platform)
  if (definition?.kind !== 'skill' || !platform || platform.id === definition.dialect) return source
  const own = Object.entries(definition.native ?? {}).filter(([key]) =>
    Object.hasOwn(platform.skills.keys, key),
  )
  if (own.length === 0) return source
  const overrides = keepFor(platform.id, Object.fromEntries(own), definition.overrides)
  return { ...source, definition: { ...definition, overrides } }
}

/** Marks a plain Markdown file that was taken for another dialect than the default. */
function withGuess(source: Source): Source {
  const { definition, placement, document } = source
  const isPlain = /^[^.]+\.md$/i.test(nameOf(document.path)) && !placement.platform
  if (!definition || !isPlain || definition.dialect === DEFAULT_DIALECT) return source
  const origin = { ...definition.origin, isGuessed: true }
  return { ...source, definition: { ...definition, origin } }
}

/** Several dialects look at a skill's other files, each after those before it. */
function completed(source: Source, complete: (source: Source) => Source): Source {
  const { withSiblings } = source
  if (!withSiblings) return complete(source)
  return {
    ...source,
    withSiblings(files) {
      const next = complete({ ...withSiblings(files), withSiblings: undefined })
      return next.withSiblings?.(files) ?? next
    },
  }
}

/** Reads one file by itself. `undefined` for an ordinary file that is in no dialect. */
export function readSource(file: Document, placed: Placement): Source | SkippedFile | undefined {
  const [parsed, placement] = withStatedDialect(file, placed)
  if (placement.isInstructions && !isTooLong(parsed.text))
    return readInstructions(parsed, placement)
  const reader = readersOf(placement.kind).find(
    (each) => mayRead(each, parsed, placement) && each.recognizes(parsed, placement),
  )
  if (!reader) return undefined
  if (isTooLong(parsed.text)) return { document: parsed, placement }
  const document = reader.withBlocks?.(parsed, placement) ?? parsed
  const skipReason = reasonToSkip(document, placement)
  if (skipReason) return { skipReason }

  const { block } = document
  const isReadable = !block || block.data === null || isData(block.data)
  if (isReadable || reader.readsBrokenBlocks || (placement.part && isMarkdown(document)))
    return COMPLETIONS.reduce(
      completed,
      withInlineParts(
        withClientKeys(withGuess(withListedFields(reader.read(document, placement)))),
      ),
    )
  if (block.data === undefined) return { document, placement }
  const message = 'Expected keys with values here, such as "description".'
  return {
    document,
    placement,
    header: errorsOnly([{ range: block.range, messageId: 'notMapping', message }]),
  }
}
