// What the reader and the target must agree on about a Microsoft 365 app package.

export const APP_MANIFEST = 'manifest.json'
export const EMBEDDED = 'EmbeddedKnowledge'

/** Whether this can name a file inside the package, as against a URL or a way out of it. */
export function isPackagePath(path: unknown): path is string {
  return (
    typeof path === 'string' &&
    !/[:\\]|\$\{\{/.test(path) &&
    path.split('/').every((part) => !/^\.{0,2}$/.test(part))
  )
}

/** The files that a manifest or plugin names: icons, OpenAPI descriptions, cards, translations. */
export function filesNamedIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return []
  return Object.entries(value).flatMap(([key, each]) => {
    if (typeof each !== 'string') return filesNamedIn(each)
    const path = each.replace(/^\.\//, '')
    const isFileKey = /^(?:file|url|color|outline|defaultLanguageFile)$/.test(key)
    return isFileKey && isPackagePath(path) ? [path] : []
  })
}
