// Every command and its flags. Parsing and `--help` both read this table.
import { DEFAULT_TARGETS } from '../../core/src/index.ts'
import type { Command, Flag } from './command.ts'

export const HELP_FLAG = { help: { short: 'h', summary: 'Show this help' } }

export const GLOBAL_FLAGS = {
  ...HELP_FLAG,
  version: { short: 'v', summary: 'Show the version' },
}

export const REPORT_FLAGS = {
  format: {
    value: 'name',
    choices: ['terminal', 'github', 'sarif'],
    excludes: 'json',
    summary: 'How to report: terminal (default), github or sarif',
  },
  quiet: { excludes: 'verbose', summary: 'Report only errors, and warnings that fail the run' },
  verbose: { summary: 'List every warning and notice instead of each cause once' },
} as const satisfies Record<string, Flag>

/** These write nothing, keep writing, or build something other than the project as it is. */
const NOT_WITH_SUPPRESSIONS = ['check', 'watch', 'stage', 'global']

export const BUILD_FLAGS = {
  root: { value: 'folder', summary: 'The project folder, where relative paths start' },
  'src-dir': {
    value: 'folder',
    summary: 'Where agents/, skills/ and the like are (default: the root)',
  },
  exclude: { value: 'glob', multiple: true, summary: 'Leave out these files; may be repeated' },
  target: {
    value: 'a,b',
    multiple: true,
    summary: `The targets to build (default: ${DEFAULT_TARGETS.join(',')})`,
  },
  package: {
    value: 'a,b',
    multiple: true,
    summary: 'Build only these packages and what they require',
  },
  'out-dir': { value: 'folder', summary: 'Where the bundles go (default: dist-agents)' },
  define: {
    value: 'name=value',
    multiple: true,
    summary: 'A value for agentmill:value directives; may be repeated',
  },
  overflow: { value: 'error|knowledge', summary: "What to do past a cloud target's prompt limit" },
  'fail-on-warning': { summary: 'Let warnings fail the build' },
  'skip-invalid': { summary: 'Report a broken source and build the rest' },
  install: { summary: 'Write into the project itself, where the clients look' },
  global: { summary: "Write into the clients' user-level folders, for every project" },
  force: { summary: 'Replace hand-written or edited files, keeping a backup' },
  check: { summary: 'Write nothing, and fail if the output is not up to date' },
  watch: { excludes: 'check', summary: 'Keep running, and build again after each change' },
  stage: { excludes: 'check', summary: 'Also add the output of the staged sources to the commit' },
  report: { value: 'file', summary: 'Also write the inspector, as one HTML file' },
  json: { summary: 'Print only JSON: sources, artifacts and diagnostics' },
  ...REPORT_FLAGS,
  'suppress-all': {
    excludes: NOT_WITH_SUPPRESSIONS,
    summary: 'Record the current warnings, so that only new ones show or fail',
  },
  'prune-suppressions': {
    excludes: NOT_WITH_SUPPRESSIONS,
    summary: 'Remove the suppressions of warnings that are gone',
  },
} as const satisfies Record<string, Flag>

export const CLEAN_FLAGS = {
  root: BUILD_FLAGS.root,
  'out-dir': { value: 'folder', summary: 'Where the bundles are (default: dist-agents)' },
  global: { summary: 'Remove what this project installed with build --global, and only that' },
  force: { summary: 'Also remove output that was edited by hand, keeping a backup' },
  'dry-run': { summary: 'List what would go, and change nothing' },
} as const satisfies Record<string, Flag>

export const INIT_FLAGS = {
  root: BUILD_FLAGS.root,
  target: BUILD_FLAGS.target,
  'src-dir': BUILD_FLAGS['src-dir'],
  install: { summary: 'Have builds write into the project, where the clients look' },
} as const satisfies Record<string, Flag>

export const ADD_FLAGS = {
  root: BUILD_FLAGS.root,
  description: { value: 'text', summary: 'What it does, and when to use it' },
  package: { value: 'name', summary: 'Put it in this plugin, framework or addon' },
} as const satisfies Record<string, Flag>

export const IMPORT_FLAGS = {
  root: BUILD_FLAGS.root,
  'src-dir': { value: 'folder', summary: 'Where the sources go; saved in the config' },
  'dry-run': { summary: 'Say what would be imported, and write nothing' },
  undo: { summary: 'Restore the originals, and remove the copies that were not edited' },
} as const satisfies Record<string, Flag>

export const LIST_FLAGS = {
  root: BUILD_FLAGS.root,
  json: { summary: 'Print only JSON: sources and diagnostics' },
} as const satisfies Record<string, Flag>

export const WHY_FLAGS = {
  root: BUILD_FLAGS.root,
  json: { summary: 'Print only JSON: generated files, sources and diagnostics' },
} as const satisfies Record<string, Flag>

export const VALIDATE_FLAGS = {
  root: BUILD_FLAGS.root,
  all: { summary: 'Every agent and task in .aiox-core/development' },
  type: { value: 'kind', summary: 'Only this kind of AIOX file: agent, task or all' },
  strict: { summary: 'Require AIOX files to be V3' },
  diff: { summary: 'List the V2 and V3 sections that each AIOX file has' },
  json: { summary: 'Print only JSON: one result for each file' },
  ...REPORT_FLAGS,
} as const satisfies Record<string, Flag>

export const BEHAVIOR_FLAGS = {
  root: BUILD_FLAGS.root,
  input: { value: 'name=value', multiple: true, summary: 'For run, set an input; may be repeated' },
  script: { value: 'name', summary: 'For run, the script (default: main)' },
  json: { summary: 'For list, print only JSON: behaviors and diagnostics' },
} as const satisfies Record<string, Flag>

export const TEAM_FLAGS = {
  root: BUILD_FLAGS.root,
  target: { value: 'id', summary: 'For run, the client (default: the first on the PATH)' },
  'dry-run': { summary: "For run, print the client's command and start nothing" },
  json: { summary: 'For list and info, print only JSON: teams and diagnostics' },
} as const satisfies Record<string, Flag>

export const HOOK_FLAGS = {
  root: BUILD_FLAGS.root,
  command: {
    value: 'text',
    excludes: 'file',
    summary: 'A shell command, or a prompt, to try it on',
  },
  file: { value: 'path', multiple: true, summary: 'A file to try it on; may be repeated' },
  tool: { value: 'name', summary: 'The tool that is called, such as mcp__db__drop' },
  input: { value: 'json', summary: "More of the tool's arguments, or of the event's payload" },
  event: { value: 'name', summary: 'Which event, if it has hooks on several' },
  as: { value: 'target', summary: "Send this client's payload, and show the reply that it gets" },
  json: { summary: 'Print only JSON: each run and what was decided' },
} as const satisfies Record<string, Flag>

export const MIGRATE_FLAGS = {
  root: BUILD_FLAGS.root,
  all: { summary: 'Every agent and task in .aiox-core/development (the default)' },
  type: { value: 'agent|task', summary: 'Only this kind' },
  'dry-run': { summary: 'Show the diff, and write nothing' },
} as const satisfies Record<string, Flag>

export const COMMANDS: Record<string, Command> = {
  build: {
    summary: 'Compile the sources into the files that each client loads',
    details: 'Paths are files, globs or folders. Without any, the whole project is built.',
    usage: '[paths]',
    flags: BUILD_FLAGS,
    load: async (input) => (await import('./commands/load-build.ts')).loadBuild(input),
  },
  clean: {
    summary: 'Remove everything that builds wrote, installed or bundled',
    details:
      'It follows the manifests, so it needs no sources and leaves your own files alone. Shared files keep only your own content.',
    usage: '',
    flags: CLEAN_FLAGS,
    load: () => import('./commands/clean.ts'),
  },
  validate: {
    summary: 'Check the sources, or AIOX agents and tasks, and write nothing',
    details:
      'Without paths, it checks the project as a build would. AIOX files that you name are checked against the AIOX specification, which is stricter than a build.',
    usage: '[paths]',
    flags: VALIDATE_FLAGS,
    load: () => import('./commands/validate.ts'),
  },
  list: {
    summary: 'Show the sources, those of one kind, or one in full',
    details: 'A broken source is listed and marked, and the exit code stays 0.',
    usage: '[kind] [id]',
    flags: LIST_FLAGS,
    load: () => import('./commands/list.ts'),
  },
  why: {
    summary: "Name a generated file's source, or the files that a source gives",
    details: 'The path may also be a folder, a fragment or a file of a skill.',
    usage: '<path>',
    flags: WHY_FLAGS,
    load: () => import('./commands/why.ts'),
  },
  init: {
    summary: 'Set up a repository, with the agent files that it has or a first skill',
    details:
      'It writes agentmill.config.json and, where Vite or ESLint needs one, a config for that tool. It overwrites nothing.',
    usage: '',
    flags: INIT_FLAGS,
    load: () => import('./commands/init.ts'),
  },
  add: {
    summary: 'Create an agent, a skill or a source of any other kind',
    details:
      'The new source passes the strict ESLint preset. If one of its files exists, nothing is written.',
    usage: '<kind> <id>',
    flags: ADD_FLAGS,
    load: () => import('./commands/add.ts'),
  },
  import: {
    summary: "Turn clients' files into sources, or move an output's edit back to its source",
    details:
      'Given a generated file, it changes nothing unless the edited source would build to your text.',
    usage: '[paths]',
    flags: IMPORT_FLAGS,
    load: () => import('./commands/import.ts'),
  },
  migrate: {
    summary: 'Make AIOX agents and tasks V3 by adding autoClaude',
    details:
      'It only inserts text, and reports the files that it cannot migrate. Set SOURCE_DATE_EPOCH for a reproducible migratedAt.',
    usage: '[files]',
    flags: MIGRATE_FLAGS,
    load: () => import('./commands/migrate.ts'),
  },
  behavior: {
    summary: 'List behaviors, run one by hand, or switch its hooks off and on',
    details:
      'The run command returns the exit code of the script. The stop and start commands affect only this checkout.',
    usage: 'list|run|stop|start [id]',
    flags: BEHAVIOR_FLAGS,
    load: () => import('./commands/behavior.ts'),
  },
  team: {
    summary: "List teams, show one, or run one in a client's headless mode",
    details: 'The run command returns the exit code of the client.',
    usage: 'list|info|run [slug] [task]',
    flags: TEAM_FLAGS,
    takesProse: true,
    load: () => import('./commands/team.ts'),
  },
  hook: {
    summary: 'Try a hook on a command or a file, and show what it decides',
    details:
      "The command is not run and the file is not written, but the hook's own script really runs. The id names a hook, a behavior or a plugin; kit.2.1 selects the first handler in the second group of kit. The exit code is 1 if the action is blocked.",
    usage: 'run <id>',
    flags: HOOK_FLAGS,
    load: () => import('./commands/hook.ts'),
  },
}
