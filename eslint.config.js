import fs from 'node:fs'
import path from 'node:path'
import js from '@eslint/js'
import agentmill from 'agentmill/eslint'
import { defineConfig, globalIgnores } from 'eslint/config'
import globals from 'globals'
import tseslint from 'typescript-eslint'

const CORE = 'packages/core/src'
const TESTS = ['**/*.test.ts']
/** These join the other folders, as compile.ts and its neighbours do. */
const JOINERS = ['load', 'ir', 'lint', 'watch', 'inspect', 'commands']
const DOCUMENT_USERS = ['readers', 'checks', 'config']

const FS_WRITES =
  '/^(appendFile|chmod|chown|copyFile|cp|createWriteStream|link|mkdir|mkdtemp|rename|rm|rmdir|symlink|truncate|unlink|utimes|write|writeFile)(Sync)?$/'

function foldersIn(parent) {
  return fs
    .readdirSync(new URL(parent, import.meta.url), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => entry.name)
}

/** Resolves each relative import, so that the rule holds at any depth of folder. */
const importDirection = {
  meta: { type: 'problem', schema: [{ type: 'array', items: { type: 'string' } }] },
  create(context) {
    const [allowed] = context.options
    function check({ source }) {
      if (typeof source?.value !== 'string' || !source.value.startsWith('.')) return
      const file = path.resolve(path.dirname(context.filename), source.value)
      const relative = path.relative(import.meta.dirname, file).replaceAll(path.sep, '/')
      if (allowed.some((prefix) => relative.startsWith(prefix))) return
      context.report({ node: source, message: `Import only from ${allowed.join(', ')}.` })
    }
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
    }
  },
}

function mayImport(folder, others) {
  return {
    files: [`${folder}/**/*.ts`],
    ignores: TESTS,
    rules: { 'local/import-direction': ['error', [`${folder}/`, ...others]] },
  }
}

export default defineConfig(
  globalIgnores(['**/dist', '**/dist-agents', 'coverage', '.clients', '.vendors', 'test/fixtures']),
  agentmill.configs.recommended,
  { files: ['**/*.{js,cjs,mjs,ts}'], extends: [js.configs.recommended] },
  {
    languageOptions: { globals: globals.node },
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    plugins: { local: { rules: { 'import-direction': importDirection } } },
    rules: { eqeqeq: ['error', 'smart'], 'prefer-const': 'error' },
  },
  { files: ['**/*.ts'], extends: [tseslint.configs.recommended] },
  {
    files: ['packages/*/src/**/*.ts'],
    ignores: TESTS,
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: {
      parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname },
    },
    rules: {
      // `noUncheckedIndexedAccess` is on, and `!` is how a known index is stated.
      '@typescript-eslint/no-non-null-assertion': 'off',
      // `lazyModule<T>` names the type of what it loads.
      '@typescript-eslint/no-unnecessary-type-parameters': 'off',
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  {
    files: ['**/*.ts'],
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] },
  },

  mayImport(CORE, []),
  foldersIn(CORE)
    .filter((folder) => !JOINERS.includes(folder))
    .map((folder) =>
      mayImport(`${CORE}/${folder}`, [
        ...(folder === 'model' ? [] : [`${CORE}/model/`]),
        ...(DOCUMENT_USERS.includes(folder) ? [`${CORE}/document/`] : []),
      ]),
    ),
  foldersIn('packages')
    .filter((name) => name !== 'core')
    .map((face) => mayImport(`packages/${face}`, [`${CORE}/index.ts`, `${CORE}/public.ts`])),

  {
    files: [`${CORE}/**/*.ts`],
    ignores: [...TESTS, `${CORE}/output/**`],
    rules: {
      'no-restricted-syntax': [
        'error',
        ...[
          `MemberExpression[object.name='fs'][property.name=${FS_WRITES}]`,
          `ImportDeclaration[source.value=/^(node:)?fs/] > ImportSpecifier[imported.name=${FS_WRITES}]`,
        ].map((selector) => ({ selector, message: 'Only output/ writes to disk.' })),
      ],
    },
  },
)
