// The tables about where clients load from and where a build writes. Each has one row a target.
import { TARGETS } from '../../packages/core/src/platforms/index.ts'
import { userTargets } from '../../packages/core/src/platforms/user.ts'
import { CLIENT_PLACES, CLIENTS } from '../../packages/core/src/project/client-files.ts'
import { unique } from '../../packages/core/src/utils/data.ts'
import { isWithin, parentOf } from '../../packages/core/src/utils/paths.ts'
import { code, codes } from './markdown.js'
import { targetTable } from './target-tables.js'

const list = (names) => codes(unique(names))

const SUBFOLDERS = { 'on-read': 'when it works there', 'on-start': 'when started there' }

function instructionFile({ name, isRootOnly, hiddenBy }, { nested }) {
  const notes = [nested && isRootOnly && 'root only', hiddenBy?.length > 0 && 'fallback']
  const note = notes.filter(Boolean).join(', ')
  return note ? `${code(name)} (${note})` : code(name)
}

const instructionFiles = targetTable(
  CLIENTS.filter((target) => target.instructionFiles?.files.length > 0),
  {
    Files: ({ instructionFiles: all }) =>
      all.files.map((file) => instructionFile(file, all)).join(', '),
    'Expands `@path`': ({ instructionFiles: { files } }) => {
      const count = files.filter(({ hasImports }) => hasImports).length
      return count === files.length ? 'yes' : count === 0 ? 'no' : 'in some files'
    },
    "Loads a subfolder's": ({ instructionFiles: { nested } }) => SUBFOLDERS[nested] ?? 'no',
  },
)

const placesOf =
  (...kinds) =>
  ({ id }) =>
    list(
      CLIENT_PLACES.filter(({ platform, kind }) => platform === id && kinds.includes(kind)).map(
        ({ path, ending }) => (ending ? `${path}/` : path),
      ),
    )

function sourcePlaces(page) {
  const { headings, rows } = targetTable(CLIENTS, {
    'Agents, skills and commands': placesOf('agent', 'skill', 'command'),
    'Rules and instructions': placesOf('rule'),
    'Servers, hooks and permissions': placesOf('mcp-server', 'hook', 'permissions'),
  })(page)
  return { headings, rows: rows.filter(([, ...cells]) => cells.some(Boolean)) }
}

/** The outermost folders that a target writes to, and any file directly in the home. */
function userPlaces({ skills, agents, commands, rules, instructions, mcp, hooks, permissions }) {
  const files = [instructions, mcp, hooks, permissions].flatMap((format) => format?.path ?? [])
  const places = unique([
    skills.folders[0],
    ...[agents, commands, rules].flatMap((format) => format?.folder ?? []),
    ...files,
  ])
    .filter((path) => !isWithin(path, HOME.store))
    .map((path) => (parentOf(path) === HOME.folder ? path : parentOf(path)))
  return list(places.filter((path) => !places.some((it) => it !== path && isWithin(path, it))))
}

const HOME = { folder: '~', store: '~/store', variables: {} }

const userFolders = targetTable(userTargets(HOME), {
  'Writes to': userPlaces,
  'Moved by': ({ user }) => user?.moved && code(user.moved.by),
})

const pluginFormats = targetTable(
  TARGETS.filter(({ plugin }) => plugin),
  {
    'Folder in the bundle': ({ plugin }) => code(`${plugin.folder}/<id>/`),
    'Marketplace file': ({ plugin }) => plugin.marketplace && code(plugin.marketplace.path),
    'Become skills': ({ agents, commands, rules, instructions }) =>
      [
        !agents && 'agents',
        (!commands || commands.ownDialectOnly) && 'commands',
        !rules && (instructions ? 'rules with `paths`' : 'rules'),
      ]
        .filter(Boolean)
        .join(', '),
  },
)

export const regions = {
  'instruction-files': instructionFiles,
  'source-places': sourcePlaces,
  'user-folders': userFolders,
  'plugin-formats': pluginFormats,
}
