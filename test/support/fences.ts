import fs from 'node:fs'
import path from 'node:path'
import { REPOSITORY } from './project.ts'

const FENCE = /^(`{3,})(\w*) *(\S*)\n([^]*?)^\1$/gm
const NAMING_COMMENT = /^(?:#|\/\/) (\S+\.\w+)\n/

/** A page's examples. Each is named after its language, or in a comment on its first line. */
export function fencesOf(page) {
  const text = fs.readFileSync(path.join(REPOSITORY, page), 'utf8')
  return [...text.matchAll(FENCE)].map(([, , language, label, content]) => ({
    language,
    name: label || NAMING_COMMENT.exec(content)?.[1],
    content,
  }))
}
