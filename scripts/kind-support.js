// What each coding target makes of each kind, read off a build of the playground.
import { KINDS, prepare } from '../packages/core/src/index.ts'

/** Kinds that reach a client through these files are adapted, unless the file is their own. */
const CARRIERS = {
  skill: /\/SKILL\.md$/,
  rule: /(?:AGENTS|GEMINI)\.md$|\/(?:rules|instructions)\//,
}

function support(kind, source, target, { outputs, diagnostics }) {
  const paths = outputs
    .filter(({ targets, sources }) => targets.includes(target) && sources.includes(source))
    .map(({ path }) => path)
  if (paths.length === 0) return 'absent'
  const isCarried = Object.entries(CARRIERS).some(
    ([owner, pattern]) => owner !== kind && paths.some((path) => pattern.test(path)),
  )
  const isPartial = diagnostics.some(
    (each) =>
      each.path === source &&
      each.target === target &&
      each.code === 'degraded' &&
      each.severity === 'warning',
  )
  return isCarried || isPartial || kind === 'task' ? 'adapted' : 'native'
}

export function kindSupport() {
  const build = prepare({ root: 'playground' })
  const { targets } = build.config
  const rows = KINDS.map((kind) => {
    const { path } = build.sources.find((source) => source.kind === kind) ?? {}
    return [kind, ...targets.map((target) => support(kind, path, target, build))]
  })
  return { targets, rows }
}
