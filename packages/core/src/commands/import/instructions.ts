// Turns the root's instruction files into rules, unless a client would then get another text.
import { markdownFile } from '../../kinds/shared.ts'
import { withoutOurPart } from '../../output/our-part.ts'
import { readPreviousOutput } from '../../output/scope.ts'
import { CLIENTS, clientsLoading } from '../../project/client-files.ts'
import { openDisk } from '../../project/disk.ts'
import { COMMON_FILE } from '../../render/instructions.ts'
import { loadedFor, openFiles } from '../../render/placing/loading.ts'
import type { Config } from '../../types/options.ts'
import { toKebabCase } from '../../utils/names.ts'
import { childOf } from '../../utils/paths.ts'
import { moveReferences } from '../../utils/references.ts'
import { decodeText, withLf } from '../../utils/text.ts'
import { readFiles, targetsOf, type Reading } from './definitions.ts'
import type { ClientFile } from './find.ts'
import { notImported, textFile, type Original, type OriginalFile } from './original.ts'

/** Rules are joined in the order of their paths, and a client cuts a long file off at the end. */
export const MAIN_RULE = '00-project'

const IMPORTS_ANOTHER = /(?<!\S)@(?:[\w.-]+\/)*(?:AGENTS|CLAUDE|GEMINI)\.md\b/

interface Version {
  file: ClientFile
  files: OriginalFile[]
  text: string
  /** The text with its references spelt from the root. */
  meaning: string
}

function readVersion(file: ClientFile, reading: Reading): Version[] {
  const { config, tree } = reading
  const files = readFiles(file.path, false, reading)
  if (typeof files === 'string') {
    reading.diagnostics.push(notImported(file.path, files))
    return []
  }
  const text = withoutOurPart(config.root, file.path, decodeText(files[0]!.content))
  // As a rule, it would be imported into the very file that it imports.
  if (!text.trim() || IMPORTS_ANOTHER.test(text)) return []
  const exists = (target: string) => (tree.exists(target) ? target : undefined)
  const meaning = withLf(moveReferences(text.trim(), file.path, 'x', exists))
  return [{ file, files, text, meaning }]
}

/** The version for all clients: one that each in use loads, if it loads any. Or why there is none. */
function chooseShared(versions: Version[], all: ClientFile[], config: Config): Version | string {
  const files = openFiles(openDisk(config, readPreviousOutput(config).generated).disk)
  const used = new Set([...config.targets, ...all.flatMap((file) => targetsOf(file, config))])
  const readers = CLIENTS.flatMap((target) => {
    const paths = loadedFor(files, target, '')
    const loaded = versions.filter(({ file }) => paths.includes(file.path))
    // Any client may be why the common file is there, but not why another client's file is.
    const isUsed = used.has(target.id) || paths.includes(COMMON_FILE)
    return isUsed && loaded.length > 0 ? { target, loaded } : []
  })
  const lacking = ({ meaning }: Version) =>
    readers.filter(({ loaded }) => loaded.every((each) => each.meaning !== meaning))
  const isCommon = ({ file }: Version) => Number(file.path === COMMON_FILE)
  const ranked = versions.toSorted((a, b) => isCommon(b) - isCommon(a))
  const shared = ranked.find((version) => lacking(version).length === 0)
  if (shared) return shared
  const { target, loaded } = lacking(ranked[0]!)[0]!
  return `${target.title} loads ${loaded[0]!.file.path} in place of ${ranked[0]!.file.path}, which differs, and as rules it would get both. The root's instruction files stay, so that each client keeps its text. To have one text, make them the same or let one import the other, and import again.`
}

/** One version becomes a rule for all clients, and any other a rule for its own. */
export function readInstructionFiles(
  found: ClientFile[],
  all: ClientFile[],
  reading: Reading,
): Original[] {
  const { config } = reading
  const versions = found.flatMap((file) => readVersion(file, reading))
  if (versions.length === 0) return []
  const chosen = chooseShared(versions, all, config)
  const [shared, problem] = typeof chosen === 'string' ? [undefined, chosen] : [chosen]
  return versions.map(({ file, files, text, meaning }) => {
    const isShared = meaning === shared?.meaning
    const id = isShared ? MAIN_RULE : toKebabCase(file.path)
    const platforms = isShared ? undefined : clientsLoading(file.path)
    // Without a header of ours, text that opens with a rule would be taken for one.
    const copy = platforms ? markdownFile({ platforms }, text.trim()) : text.replace(/^---/, '\n$&')
    return {
      path: file.path,
      kind: 'rule',
      id,
      source: childOf(config.srcDir, `rules/${id}.md`),
      files,
      copies: [textFile(copy)],
      targets: targetsOf(file, config),
      meaning,
      problem,
      isInstructions: true,
    }
  })
}
