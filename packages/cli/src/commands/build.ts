// `agentmill build`, once or in watch mode.
import path from 'node:path'
import { inspect } from 'node:util'
import * as core from '../../../core/src/index.ts'
import { EXIT, failureCode, misused, print, printJson, printProblem } from '../command.ts'
import { isTalkative, withProgress } from '../report.ts'
import {
  editsOf,
  mayBeSaved,
  printOutcome,
  printSaved,
  toOptions,
  type BuildInput,
} from './build-flags.ts'

/** These write into the project, or keep writing unasked. */
const PROJECT_FLAGS = ['install', 'out-dir', 'stage', 'watch', 'report'] as const

/** `checked`: the saved snapshot as it has just been found, `false` if it is of no use. */
export async function run(input: BuildInput, checked?: core.SavedBuild | false): Promise<number> {
  const { stage, watch: isWatching } = input.flags
  if (stage && isWatching)
    return misused('--stage cannot be used with --watch. Leave one of them out.')
  const clash = input.flags.global && PROJECT_FLAGS.find((name) => input.flags[name])
  if (clash) return misused(`--global cannot be used with --${clash}. Leave one of them out.`)
  // A SARIF log is one document.
  if (isWatching && input.flags.format === 'sarif')
    return misused('--format sarif cannot be used with --watch. Leave one of them out.')
  if (isWatching) return watch(input)
  if (!stage) return buildOnce(input, checked)
  const { buildAndStage } = await import('./stage.ts')
  return buildAndStage(toOptions(input), input.flags, () => buildOnce(input))
}

async function buildOnce(input: BuildInput, checked?: core.SavedBuild | false): Promise<number> {
  const [options, run] = [toOptions(input), { isPartial: true }]
  const saved = checked ?? (mayBeSaved(input) && core.findSavedBuild(options, run))
  const report =
    saved && (saved.edited ? await core.savedEdit(options, run, saved)?.write() : saved.report)
  if (report) {
    printSaved(report, input.flags)
    return report.failed ? failureCode(report.diagnostics) : EXIT.ok
  }
  const result = await buildAndPrint(input)
  return result.failed ? failureCode(result.diagnostics) : EXIT.ok
}

/** Builds after each change until the process is told to stop. Returns the exit code. */
async function watch(input: BuildInput): Promise<number> {
  const { root = core.findRoot('.'), report } = input.flags
  // Handling the signals lets a build that is writing finish.
  const stopped = new Promise((resolve) => {
    process.once('SIGINT', resolve).once('SIGTERM', resolve)
    process.stdout.once('error', resolve)
  })
  const ignored = report === undefined ? [] : [path.resolve(root, report)]
  const builds = core.watchBuilds(
    { root: path.resolve(root), ignored, persistent: true },
    {
      build: (cache) => buildAndPrint(input, cache),
      onError: (error) => printProblem(inspect(error)),
    },
  )
  const first = await builds.first
  // No change to a file can fix an invalid argument.
  const isMisused = first?.diagnostics.some(({ code, path }) => code === 'invalid-option' && !path)
  if (!first || (!first.config && isMisused)) {
    await builds.close()
    return first ? EXIT.badUsage : EXIT.failed
  }
  if (isTalkative(input.flags)) printProblem('Watching for changes. Press Ctrl+C to stop.')
  await stopped
  await builds.close()
  return EXIT.ok
}

async function buildAndPrint(input: BuildInput, cache?: core.Cache): Promise<core.BuildResult> {
  const { flags } = input
  const edits = editsOf(input)
  const built = await withProgress(flags, () =>
    flags.global ? core.buildGlobal(toOptions(input)) : core.build(toOptions(input), cache, edits),
  )
  const file = flags.report
  const reportError =
    file === undefined ? undefined : (await core.loadInspector()).writeReport(built, file)
  const result = reportError
    ? { ...built, failed: true, diagnostics: [...built.diagnostics, reportError] }
    : built
  if (flags.json) {
    if (flags.watch) print(JSON.stringify(core.toJson(result)))
    else printJson(core.toJson(result))
    return result
  }
  printOutcome(result, flags)
  if (!isTalkative(flags)) return result
  if (file !== undefined && !reportError) print(`Wrote the report to ${file}.`)
  if (edits && !built.failed)
    print(
      `${core.SUPPRESSIONS_FILE} ${built.wroteSuppressions ? 'is updated' : 'needs no change'}.`,
    )
  return result
}
