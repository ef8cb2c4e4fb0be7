// Plans what an import writes: the sources, the originals that it takes over, and the config.
import fs from 'node:fs'
import { CONFIG_FILE } from '../../config/file.ts'
import { includedBy, walk, type Tree } from '../../fs/tree.ts'
import { toDiagnostic } from '../../output/errors.ts'
import { jsonEditor } from '../../output/merge/json.ts'
import type { Takeover } from '../../output/take-over.ts'
import { includeFilter } from '../../project/patterns.ts'
import type { Diagnostic } from '../../types/diagnostic.ts'
import type { Config } from '../../types/options.ts'
import { dataOf, groupBy, unique } from '../../utils/data.ts'
import { parentOf } from '../../utils/paths.ts'
import type { Match } from './match.ts'
import { pathOf, type Original } from './original.ts'
import { lostComments, withoutParts } from './settings.ts'

export function isBuilt({ targets }: Original, config: Pick<Config, 'targets'>): boolean {
  return targets.some((target) => config.targets.includes(target))
}

/** What `include` needs to reach the new sources. A folder with other files is not taken whole. */
function missingPatterns(config: Config, tree: Tree, matches: Match[]): string[] {
  if (includedBy(config).length === 0 || config.hasSrcDir) return []
  const isIncluded = includeFilter(config, tree)
  const patterns = matches.flatMap(({ source, originals }) => {
    if (isIncluded(source)) return []
    const folder = source.split('/')[0]!
    if (walk(tree, folder).length === 0) return [folder]
    return [originals[0]!.kind === 'skill' ? parentOf(source) : source]
  })
  return unique(patterns)
}

function withPatterns(text: string, patterns: string[]): string {
  const at = ['include']
  const { include } = dataOf(jsonEditor.parse(text))
  const edits = Array.isArray(include)
    ? patterns.map((value) => ({ action: 'add', at, value, mode: 'item' }) as const)
    : ([
        { action: 'remove', at, value: include, mode: 'set' },
        { action: 'add', at, value: [include, ...patterns], mode: 'set' },
      ] as const)
  return jsonEditor.edit(text, [...edits], [])
}

function configFor({ targets, srcDir, hasSrcDir }: Config): Buffer {
  const list = targets.map((target) => `"${target}"`).join(', ')
  const folder = hasSrcDir ? `  "srcDir": ${JSON.stringify(srcDir || '.')},\n` : ''
  return Buffer.from(`{\n  "install": true,\n${folder}  "targets": [${list}]\n}\n`)
}

export function planTakeover(
  config: Config,
  tree: Tree,
  matches: Match[],
  { needsConfig, addsSrcDir }: { needsConfig: boolean; addsSrcDir: boolean },
): Takeover & { included: string[]; diagnostics: Diagnostic[] } {
  const { root } = config
  const created: Takeover['created'] = matches
    .filter(({ isNew }) => isNew)
    .flatMap(({ source, files }) => files.map((file) => ({ ...file, path: pathOf(file, source) })))
  if (needsConfig) created.push({ path: CONFIG_FILE, content: configFor(config) })

  const built = matches.flatMap(({ source, originals }) =>
    originals.filter((each) => isBuilt(each, config)).map((each) => ({ ...each, source })),
  )
  const originals = built
    .filter(({ at }) => !at)
    .flatMap(({ path, files, source, targets }) => {
      const owner = {
        targets: targets.filter((id) => config.targets.includes(id)),
        sources: [source],
      }
      return files.map((file) => ({ ...file, path: pathOf(file, path), ...owner }))
    })
    // A link in a skill's folder stays a link, and what it leads to stays the user's.
    .filter(({ path }) => tree.resolve(path)?.path === path)

  const edited: Takeover['edited'] = []
  const diagnostics: Diagnostic[] = []
  function edit(path: string, change: (text: string) => string) {
    try {
      const content = tree.read(path)
      const { mode } = fs.statSync(tree.absolute(path))
      const [, bom, text] = /^(\uFEFF?)([^]*)$/.exec(content.toString())!
      const next = change(text!)
      diagnostics.push(...lostComments(path, text!, next))
      edited.push({ path, content, mode, next: Buffer.from(bom! + next) })
    } catch (error) {
      diagnostics.push(toDiagnostic(error, path))
    }
  }
  const parts = built.filter(({ at }) => at)
  for (const [path, own] of groupBy(parts, (part) => part.path))
    edit(path, (text) => withoutParts(root, path, text, own))
  const included = missingPatterns(config, tree, matches)
  if (included.length > 0) edit(CONFIG_FILE, (text) => withPatterns(text, included))
  if (addsSrcDir && !needsConfig && matches.length > 0) {
    const value = config.srcDir || '.'
    edit(CONFIG_FILE, (text) =>
      jsonEditor.edit(text, [{ action: 'add', at: ['srcDir'], value, mode: 'set' }], []),
    )
  }
  const links = unique(built.flatMap(({ links = [] }) => links)).map((path) => {
    const message =
      'This link is removed, because each client gets files of its own from the next build. Whatever else it led to is no longer loaded from here.'
    diagnostics.push({ severity: 'warning', code: 'import-config', message, path })
    return { path, target: fs.readlinkSync(tree.absolute(path)) }
  })
  return { root, created, originals, links, edited, included, diagnostics }
}
