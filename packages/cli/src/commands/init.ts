// `agentmill init`: writes a config for the set-up that a repository has, or starts one.
import fs from 'node:fs'
import path from 'node:path'
import * as core from '../../../core/src/index.ts'
import { EXIT, misused, print, type Input } from '../command.ts'
import { createFiles, isTaken, reportingDiskErrors } from '../create-files.ts'
import { hostSetup, nextSteps } from '../project-tools.ts'
import { splitLists } from '../run.ts'
import type { INIT_FLAGS } from '../table.ts'

const FIRST_SKILL_ID = 'review-changes'
const FIRST_SKILL: core.NewFile = {
  path: `skills/${FIRST_SKILL_ID}/SKILL.md`,
  text: core.markdownFile(
    {
      name: FIRST_SKILL_ID,
      description: 'Reviews uncommitted changes for bugs. Use before a commit or a pull request.',
      metadata: { version: '0.1.0' },
    },
    '# Review changes',
    [
      '1. Run `git status` and `git diff HEAD`, and read the code around each change.',
      '2. Look for wrong logic, unhandled errors, leaked secrets and missing tests.',
      "3. Run the project's tests for the files that changed.",
      '4. Report each problem with its file and line, most serious first. Change nothing.',
    ].join('\n'),
  ),
}

type InitInput = Input<typeof INIT_FLAGS>

const SCHEMA = './node_modules/agentmill/schemas/config.schema.json'

const MAX_LISTED = 12
const SKILL_SCRIPT = /\/skills\/.+\.[cm]?[jt]sx?$/

export async function run({ flags, positionals }: InitInput): Promise<number> {
  if (positionals.length > 0) {
    return misused(`init takes no arguments. For another folder: --root ${positionals[0]}`)
  }
  // The config files stay here even where `root` puts the sources elsewhere.
  const folder = path.resolve(flags.root ?? core.findRoot('.'))
  // The core checks the names.
  const targets = splitLists(flags.target) as core.Options['targets']
  const given = core.defined({ targets, install: flags.install, srcDir: flags['src-dir'] })
  const resolved = core.resolveConfig({ root: folder, ...given })
  const { config } = resolved
  if (!config) return misused(core.formatDiagnostics({ ...resolved, sources: [] }, {}))

  const isConfigured = isTaken(folder, core.CONFIG_FILE)
  const survey = core.surveyProject(config)
  const found = isConfigured ? {} : optionsFor(survey, targets ? undefined : config.targets)
  const project = core.compileProject({ root: folder, ...given, ...found })
  const hasErrors = project.diagnostics.some(({ severity, line }) => severity === 'error' && line)
  const isEmpty = project.sources.length === 0 && !hasErrors && !config.include
  const fromFolder = (file: string) =>
    path.relative(folder, path.resolve(config.root, file)).replaceAll(path.sep, '/')

  const files: core.NewFile[] = []
  const notes = isConfigured ? [] : [...describeSurvey(survey, project), ...describeOutput(project)]
  if (!isConfigured) {
    const options = { $schema: SCHEMA, ...given, targets: config.targets, ...found }
    files.push({ path: core.CONFIG_FILE, text: core.jsonInProjectStyle(folder, options) })
  } else if (Object.keys(given).length > 0) {
    // A list without today's targets would have the next build delete their files.
    const current = core.resolveConfig({ root: folder }).config?.targets ?? []
    const all = targets && { targets: core.unique([...current, ...targets]) }
    const wanted = JSON.stringify({ ...given, ...all }).slice(1, -1)
    notes.push(`${core.CONFIG_FILE} was left as it is. Make sure that it has:\n  ${wanted}`)
  }
  const base = core.baseForNew('skill', FIRST_SKILL_ID, project.config ?? config)
  const firstSkill = base + FIRST_SKILL.path
  if (isEmpty && !isTaken(config.root, firstSkill))
    files.push({ ...FIRST_SKILL, path: fromFolder(firstSkill) })

  const commands = [
    ...(isEmpty ? [['agentmill', 'add', 'agent', '<id>']] : []),
    ['agentmill', 'build'],
  ]
  const status = reportingDiskErrors(() => {
    const hosts = hostSetup(folder, { isAdopting: project.config?.include !== undefined })
    createFiles(folder, [...files, ...hosts.files])
    const hasBundles = !config.install || !config.targets.every(core.isInstallable)
    const hasIgnored = hasBundles && ignore(folder, fromFolder(config.outDir))
    if (files.length + hosts.files.length === 0 && !hasIgnored) print('Nothing to create.')
    notes.push(...hosts.notes)
    commands.push(...hosts.commands)
    return EXIT.ok
  })
  if (status !== EXIT.ok) return status
  for (const note of [...notes, await nextSteps(folder, commands)]) print(`\n${note}`)
  return EXIT.ok
}

type Compilation = ReturnType<typeof core.compileProject>
type Survey = ReturnType<typeof core.surveyProject>

/** The options that make a build read the set-up, and nothing else. */
function optionsFor(
  { include, clients }: Survey,
  defaultTargets: string[] | undefined,
): core.Options {
  if (include.length === 0) return {}
  // A client that the team uses should get what is written for the others.
  const targets =
    defaultTargets && core.unique([...defaultTargets, ...core.clientsIn(include), ...clients])
  return core.defined({ targets: targets as core.Options['targets'], include })
}

function describeSurvey(
  { include, lookAlikes }: Survey,
  { sources, project }: Compilation,
): string[] {
  const kinds = project ? core.countSources(sources, project) : []
  const rest = lookAlikes.length - MAX_LISTED
  const leftOut = [
    'Left out. If one of these is for your own agents, add it to "include":',
    ...lookAlikes.slice(0, MAX_LISTED).map(({ path: file, reason }) => `${file}: ${reason}`),
    ...(rest > 0
      ? [
          lookAlikes
            .slice(MAX_LISTED)
            .map(({ path: file }) => file)
            .join(', '),
        ]
      : []),
  ]
  const found = [`Found ${kinds.join(', ')}. They stay where they are:`, ...include]
  const nested = (project?.definitions ?? []).flatMap(({ origin }) =>
    origin.isInstructions && origin.inPlace?.scope ? origin.path : [],
  )
  const inSubfolders = [
    'Instruction files in subfolders. To leave one out, add "!<path>" to "include":',
    ...nested.slice(0, MAX_LISTED),
    ...(nested.length > MAX_LISTED
      ? [`and ${nested.length - MAX_LISTED} more: see "agentmill list"`]
      : []),
  ]
  return [
    ...(include.length > 0 && kinds.length > 0 ? [found.join('\n  ')] : []),
    ...(nested.length > 0 ? [inSubfolders.map(core.printable).join('\n  ')] : []),
    ...(lookAlikes.length > 0 ? [leftOut.map(core.printable).join('\n  ')] : []),
  ]
}

/** What the project's other tools will make of an installation. */
function describeOutput({ config, disk, rendered }: Compilation): string[] {
  if (!config?.install || !disk) return []
  const paths = rendered
    .filter(({ targets }) => targets.every(core.isInstallable))
    .map(({ path: file }) => file)
  const note = (heading: string, files: string[]) =>
    files.length > 0 ? [heading, ...core.placesHolding(files)].map(core.printable).join('\n  ') : []
  return [
    note(
      'Git ignores what a build writes here, so each checkout must build, as from a "prepare" script:',
      paths.filter((file) => disk.isIgnored(file)),
    ),
    note(
      "A build copies skills' scripts here. Have your linter and test runner skip the copies:",
      paths.filter((file) => SKILL_SCRIPT.test(file)),
    ),
  ].flat()
}

function isInRepository(folder: string): boolean {
  const parent = path.dirname(folder)
  return fs.existsSync(path.join(folder, '.git')) || (parent !== folder && isInRepository(parent))
}

/** Returns whether it added a line. */
function ignore(folder: string, outDir: string): boolean {
  const file = path.join(folder, '.gitignore')
  const exists = fs.existsSync(file)
  if (outDir.startsWith('../') || path.isAbsolute(outDir) || (!exists && !isInRepository(folder)))
    return false
  const text = exists ? fs.readFileSync(file, 'utf8') : ''
  const pattern = outDir.replace(/[*?[\]]/g, '\\$&')
  const bare = (line: string) => line.trim().replace(/^!?(?:\*\*)?\/?|\/\**$/g, '')
  if (text.split('\n').some((line) => bare(line) === pattern)) return false
  const eol = text.includes('\r\n') ? '\r\n' : '\n'
  fs.appendFileSync(file, `${text === '' || text.endsWith('\n') ? '' : eol}/${pattern}/${eol}`)
  print(`Added /${pattern}/ to .gitignore`)
  return true
}
