// Finds the hooks that an event concerns. Each is a file, `<platform>/<event>/<id>.json`.
import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

const HERE = path.dirname(fileURLToPath(import.meta.url))
/** The project or plugin that the launcher was written into. */
export const TREE = path.resolve(HERE, '../..')

const OWN_SETTINGS = { copilot: '.github/hooks/agentmill.json', cursor: '.cursor/hooks.json' }

function filesFor(platform, event) {
  const folder = path.join(HERE, platform, event)
  if (!fs.existsSync(folder)) return []
  return fs.readdirSync(folder).filter((name) => name.endsWith('.json'))
}

/** In running order, without those that a client reading another's settings runs from its own. */
export function loadHooks({ platform, registeredFor, event }) {
  const isGuest = platform !== registeredFor
  const hasOwn = isGuest && fs.existsSync(path.join(TREE, OWN_SETTINGS[platform]))
  const own = hasOwn ? filesFor(platform, event) : []
  return filesFor(registeredFor, event)
    .filter((name) => !own.includes(name))
    .map((name) => JSON.parse(fs.readFileSync(path.join(HERE, registeredFor, event, name), 'utf8')))
    .filter(({ notIn }) => !notIn?.includes(platform))
    .sort((a, b) => a.priority - b.priority || (a.id < b.id ? -1 : 1))
}

function withoutLinks(file) {
  if (fs.existsSync(file)) return fs.realpathSync(file)
  const folder = path.dirname(file)
  return folder === file ? file : path.join(withoutLinks(folder), path.basename(file))
}

/** What may stand before the program in a simple command. */
const PREAMBLE = /^(?:(?:\w+=\S*|if|then|else|elif|do|while|until|time|sudo|env|exec|[{!])\s+)+/

function subjectsOf({ on }, { command, files = [] }, root) {
  if (on === 'command') {
    const parts = command
      ? [command, ...command.split(/[;&|()`\n]/)].map((part) => part.trim())
      : []
    return parts.flatMap((part) => [part, part.replace(PREAMBLE, '')])
  }
  return files
    .flatMap((file) => [
      path.relative(root, file),
      path.relative(withoutLinks(root), withoutLinks(file)),
    ])
    .map((file) => file.replaceAll(path.sep, '/').replace(/^(\.\.\/)+/, ''))
}

/** Some clients ignore matchers, so the tool is checked here as well. */
export function concerns({ tool, filter, canBlock }, payload, root) {
  if (tool) {
    // A patch creates files too.
    const isPatch = /patch/i.test(payload.raw.tool_name ?? payload.raw.toolName ?? payload.raw.tool)
    const names = isPatch ? [payload.tool, 'Write'] : [payload.tool]
    if (!names.some((name) => new RegExp(tool).test(name ?? ''))) return false
  }
  if (!filter) return true
  const subjects = subjectsOf(filter, payload, root).filter(Boolean)
  // A guard must not be skipped because a payload was not understood.
  if (subjects.length === 0) return canBlock
  const isIn = (patterns, text) => patterns.some((pattern) => new RegExp(pattern, 's').test(text))
  return subjects.some(
    (text) =>
      (filter.include.length === 0 || isIn(filter.include, text)) && !isIn(filter.exclude, text),
  )
}
