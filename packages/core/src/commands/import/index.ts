// Turns what is in the clients' folders into sources, and takes over the originals.
import fs from 'node:fs'
import path from 'node:path'
import { CONFIG_FILE, resolveConfig } from '../../config/index.ts'
import { invalidOption } from '../../config/problems.ts'
import { relativePath } from '../../model/paths.ts'
import { findOriginals } from './find.ts'
import { matchSources, type Match } from './match.ts'
import { notices } from './notices.ts'
import { pathOf } from './original.ts'
import { OWN_FILES, PLACES, placesIn, type Place } from './places.ts'
import { unique } from '../../model/data.ts'
import { hasErrors, type Diagnostic } from '../../model/diagnostic.ts'
import { recordedOutput, takeOver, type Takeover } from '../../output/index.ts'

interface ImportOptions {
  root?: string | undefined
  /** Empty: every known folder. */
  folders: string[]
  dryRun?: boolean | undefined
}

export interface ImportResult {
  root: string
  diagnostics: Diagnostic[]
  /** Absent after an error. */
  summary?: {
    sources: { path: string; isNew: boolean; from: string[] }[]
    takenOver: number
    /** The definitions that the manifest held already. */
    recorded: number
    createdConfig: string | undefined
    ownFiles: string[]
  }
}

export async function importSetup(options: ImportOptions): Promise<ImportResult> {
  const { root, config: written, diagnostics: mistakes } = resolveConfig({ root: options.root })
  if (!written) return { root, diagnostics: mistakes }
  const folders = options.folders.length > 0 ? options.folders : ['.']
  const placesFor = (folder: string) => placesIn(relativePath(root, folder))
  const unknown = folders.filter((folder) => placesFor(folder).length === 0)
  if (unknown.length > 0) return { root, diagnostics: unknown.map(unknownFolder) }
  const places = PLACES.filter((place) => folders.some((each) => placesFor(each).includes(place)))

  const generated = recordedOutput(root, '').files
  const found = findOriginals(written, places, generated)
  const { matches, diagnostics: left } = matchSources(written, found.originals, generated)
  const diagnostics = [...found.diagnostics, ...left]
  if (matches.length + found.ours.length === 0)
    return { root, diagnostics: [...diagnostics, nothingFound(root, places, diagnostics)] }

  const needsConfig =
    matches.length > 0 && !fs.existsSync(path.resolve(options.root ?? '.', CONFIG_FILE))
  const targets = needsConfig
    ? unique(found.originals.map(({ place }) => place.target))
    : written.targets
  const takeover = planTakeover(root, matches, targets)
  if (needsConfig) takeover.created.push({ path: CONFIG_FILE, content: configFor(targets) })
  const originals = matches.flatMap((match) => match.originals)
  diagnostics.push(
    ...notices(originals, needsConfig ? { targets, install: true } : written),
    ...(await takeOver(takeover, options.dryRun ?? false)),
  )
  if (hasErrors(diagnostics)) return { root, diagnostics }

  const summary = {
    sources: matches.map(({ source, isNew, originals }) => {
      return { path: source, isNew, from: originals.map(({ path }) => path) }
    }),
    takenOver: takeover.originals.length,
    recorded: found.ours.length,
    createdConfig: needsConfig ? CONFIG_FILE : undefined,
    ownFiles: OWN_FILES.filter((file) => fs.existsSync(path.join(root, file))),
  }
  return { root, diagnostics, summary }
}

function planTakeover(root: string, matches: Match[], targets: string[]): Takeover {
  const created = matches
    .filter(({ isNew }) => isNew)
    .flatMap(({ source, originals }) =>
      originals[0]!.files.map((file) => ({ ...file, path: pathOf(file, source) })),
    )
  const originals = matches.flatMap(({ source, originals }) =>
    originals
      .filter(({ place }) => targets.includes(place.target))
      .flatMap(({ path, place, files }) => {
        const owner = { targets: [place.target], sources: [source] }
        return files.map((file) => ({ path: pathOf(file, path), content: file.content, ...owner }))
      }),
  )
  return { root, created, originals }
}

function configFor(targets: string[]): Buffer {
  const list = targets.map((target) => `"${target}"`).join(', ')
  return Buffer.from(`{\n  "install": true,\n  "targets": [${list}]\n}\n`)
}

function unknownFolder(folder: string): Diagnostic {
  return invalidOption(
    `Cannot import from "${folder}". Name .claude, .cursor, .github or .agents, or a folder such as .claude/agents. For another project, use --root.`,
  )
}

function nothingFound(root: string, places: Place[], left: Diagnostic[]): Diagnostic {
  const folders = places.map(({ folder }) => folder).join(', ')
  const advice = left.length > 0 ? 'The warnings say what was left.' : 'Check --root.'
  const message = `Nothing to import in ${root}. Looked in ${folders}. ${advice}`
  return { severity: 'error', code: 'nothing-to-import', message }
}
