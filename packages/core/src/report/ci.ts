// Reports for CI: GitHub's workflow commands, and SARIF 2.1.0.
import fs from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { CONFIG_FILE } from '../config/file.ts'
import { nearestWith } from '../fs/git-ignore.ts'
import { isInside } from '../fs/tree.ts'
import { defined, unique } from '../utils/data.ts'
import { relativePath } from '../utils/paths.ts'
import { helpFor } from './codes.ts'
import { formatPlace } from './diagnostics.ts'
import { groupByPlace, shownOf, type Detail, type Diagnosed } from './groups.ts'
import { colorsFor } from './text.ts'

type Reported = Diagnosed & { root: string }

/** Gives a file's path from the repository's root, or `undefined` if it lies outside. */
function repositoryPaths(root: string): (file: string) => string | undefined {
  // A checkout that was made without Git has no `.git`.
  const workspace = path.resolve(process.env.GITHUB_WORKSPACE || root)
  const top = nearestWith('.git', root) ?? (isInside(root, workspace) ? workspace : root)
  return (file) => {
    const absolute = path.resolve(root, file)
    return isInside(absolute, top) ? relativePath(top, absolute) || '.' : undefined
  }
}

const GITHUB_LEVELS = { error: 'error', warning: 'warning', info: 'notice' }

const escapeData = (text: string) => text.replace(/[%\r\n]/g, encodeURIComponent)
const escapeProperty = (text: string) => text.replace(/[%\r\n:,]/g, encodeURIComponent)

/** One annotation a line. Its text repeats the place, because the job's log shows only the text. */
export function formatGithub(result: Reported, detail: Detail = {}): string {
  const fromTop = repositoryPaths(result.root)
  const colors = colorsFor(false)
  return groupByPlace(shownOf(result, detail))
    .map((group) => {
      const { severity, suppressed, code, path, line, column } = group.first
      const file = path && fromTop(path)
      const place = file ? { file, line, col: column } : {}
      const properties = Object.entries(defined({ ...place, title: code })).map(
        ([name, value]) => `${name}=${escapeProperty(String(value))}`,
      )
      const text = formatPlace({ ...group, first: { ...group.first, path: file ?? path } }, colors)
      const level = GITHUB_LEVELS[suppressed ? 'info' : severity]
      return `::${level} ${properties.join(',')}::${escapeData(text)}`
    })
    .join('\n')
}

const SARIF_SCHEMA =
  'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json'
const SARIF_LEVELS = { error: 'error', warning: 'warning', info: 'note' }

function sarifRule(id: string) {
  const help = helpFor(id)
  return { id, ...(help && { shortDescription: { text: help.meaning }, help: { text: help.fix } }) }
}

export function toSarif(result: Reported, version: string, detail: Detail = {}) {
  const { root } = result
  const fromTop = repositoryPaths(root)
  const artifactAt = (file: string) => {
    const below = fromTop(file)
    if (below === undefined) return { uri: pathToFileURL(path.resolve(root, file)).href }
    // Through a buffer, which replaces the lone surrogates that a URI cannot hold.
    const steps = Buffer.from(below).toString().split('/')
    return { uri: steps.map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' }
  }
  // Code scanning shows a result at its location, so one without a place gets the project's.
  const project = fs.existsSync(path.join(root, CONFIG_FILE)) ? CONFIG_FILE : '.'
  const groups = groupByPlace(shownOf(result, detail))
  const codes = unique(groups.map(({ first }) => first.code)).sort()
  const results = groups.map(({ first, targets }) => {
    const { severity, code, message, path = project, line, column = 1, suppressed } = first
    const region = line && { region: { startLine: line, startColumn: column } }
    const text = targets.size > 0 ? `${message} (${[...targets].join(', ')})` : message
    return {
      ruleId: code,
      ruleIndex: codes.indexOf(code),
      level: SARIF_LEVELS[severity],
      // A single brace would start a placeholder (section 3.11.5).
      message: { text: text.replace(/[{}]/g, '$&$&') },
      locations: [{ physicalLocation: { artifactLocation: artifactAt(path), ...region } }],
      ...(suppressed && { suppressions: [{ kind: 'external' }] }),
      ...(targets.size > 0 && { properties: { targets: [...targets] } }),
    }
  })
  const driver = { name: 'agentmill', version, rules: codes.map(sarifRule) }
  return {
    $schema: SARIF_SCHEMA,
    version: '2.1.0',
    runs: [{ tool: { driver }, columnKind: 'utf16CodeUnits', results }],
  }
}
