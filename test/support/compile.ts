import matter from 'gray-matter'
import { parse as parseToml } from 'smol-toml'
import { parse as parseYaml } from 'yaml'
import { compile } from '../../packages/core/src/public.ts'
import { makeProject } from './project.ts'

/** Splits an emitted file with readers that are not ours. */
function parseEmitted(path, text) {
  if (path.endsWith('.toml')) return { data: parseToml(text), body: '' }
  if (path.endsWith('.json')) return { data: JSON.parse(text), body: '' }
  const { data, content } = matter(text, { engines: { yaml: (yaml) => parseYaml(yaml) } })
  return { data, body: content.replace(/^\n/, '') }
}

/** Compiles `files` for one target; paths in the result are relative to its bundle. */
export async function compileFor(target, files, options = {}) {
  const result = await compile({ root: makeProject(files), targets: [target], ...options })
  const texts = Object.fromEntries(
    result.artifacts.map(({ path, content }) => [
      path.replace(`dist-agents/${target}/`, ''),
      Buffer.from(content).toString(),
    ]),
  )
  const text = (path) => {
    if (path in texts) return texts[path]
    const report = JSON.stringify([Object.keys(texts), result.diagnostics], null, 2)
    throw new Error(`No ${path} among ${report}`)
  }
  return {
    ...result,
    paths: Object.keys(texts),
    text,
    data: (path) => parseEmitted(path, text(path)).data,
    body: (path) => parseEmitted(path, text(path)).body,
    withCode: (code) => result.diagnostics.filter((diagnostic) => diagnostic.code === code),
  }
}
