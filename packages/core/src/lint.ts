// The checks on one file's text, for ESLint: without reading more of the project than they ask for.
import fs from 'node:fs'
import path from 'node:path'
import { CONFIG_FILE, resolveConfig } from './config/index.ts'
import { checkContext } from './context.ts'
import { classify } from './discover/classify.ts'
import { layoutOf } from './discover/layout.ts'
import { openTree } from './discover/tree.ts'
import { parseDocument } from './document/index.ts'
import type { Check } from './model/check.ts'
import type { Finding } from './model/document.ts'
import type { Source } from './model/source.ts'
import { recordedOutput } from './output/index.ts'
import { readSource } from './readers/index.ts'

export interface LintedFile {
  source: Source
  run(check: Check): Finding[]
}

/** An editor keeps ESLint running for days, so what was learnt of the disk must expire. */
const FRESH_FOR_MS = 2000

/** The nearest folder with a config file, or else `cwd`. */
export function projectRoot(folder: string, cwd: string): string {
  if (fs.existsSync(path.join(folder, CONFIG_FILE))) return folder
  const parent = path.dirname(folder)
  return parent === folder ? cwd : projectRoot(parent, cwd)
}

/** A build reports the config file's mistakes; lint goes on without that file. */
export function openProject(start: string) {
  const { config = resolveConfig({ root: start }, { ignoresFile: true }).config! } = resolveConfig({
    root: start,
  })
  const generated = recordedOutput(config.root, '').files
  const tree = openTree(config, generated)
  return {
    config,
    tree,
    generated,
    layout: layoutOf(tree, config.kinds),
    context: checkContext(config, tree, true),
  }
}

const projects = new Map<string, { project: ReturnType<typeof openProject>; openedAt: number }>()

function cachedProject(start: string) {
  const known = projects.get(start)
  if (known && Date.now() - known.openedAt < FRESH_FOR_MS) return known.project
  const project = openProject(start)
  projects.set(start, { project, openedAt: Date.now() })
  return project
}

/** `undefined` for a file that is no definition: an ordinary one, or one that we generated. */
export function openForLint(file: string, text: string, cwd: string): LintedFile | undefined {
  const absolute = path.resolve(cwd, file)
  const { tree, layout, context } = cachedProject(projectRoot(path.dirname(absolute), cwd))
  const relative = tree.relative(absolute)
  const placement = tree.isLeftOut(relative) ? undefined : classify(relative, layout)
  const source = placement && readSource(parseDocument(relative, text), placement)
  if (!source || 'impostor' in source) return undefined
  return { source, run: (check) => check.run(source, context) }
}
