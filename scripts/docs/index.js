// The registry of generators. A module exports `regions`, by name, or `pages`, by path, or both.
// Each value is a function of the page's path that returns Markdown, or for a region a table as
// `{ headings, rows }`.
export { TARGET_NAMES } from './target-tables.js'

export const GENERATORS = [
  await import('./install-tables.js'),
  await import('./entry-points.js'),
  await import('./fields.js'),
  await import('./cli.js'),
  await import('./messages.js'),
  await import('./options.js'),
  await import('./guard-tables.js'),
  await import('./recorded.js'),
  await import('./rules.js'),
  await import('./sources.js'),
  await import('./survival.js'),
  await import('./target-pages.js'),
  await import('./target-tables.js'),
]
