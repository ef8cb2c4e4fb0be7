// Keeps the model from starting a skill, in a client that reads this from a file beside SKILL.md.
import { yaml } from '../parse/yaml/nodes.ts'
import type { Asset } from '../types/definition.ts'
import type { Job, SkillLike } from '../types/job.ts'
import { decodeText } from '../utils/text.ts'
import { USER_ONLY_NOTE } from './invocation.ts'
import { markCarried, widen } from './job.ts'

interface Added {
  path: string
  content: string
}

/** The YAML with `key` set to false, and its comments and other keys. Absent if it has no place for it. */
function switchedOff(text: string, key: string[]): string | undefined {
  const { parseDocument, isMap, isScalar } = yaml()
  const document = parseDocument(text)
  if (document.errors.length > 0) return undefined
  if (document.getIn(key) === false) return text
  for (const depth of key.keys()) {
    const path = key.slice(0, depth)
    const node = document.getIn(path, true)
    if (node == null || isMap(node)) continue
    if (!isScalar(node) || node.value !== null) return undefined
    const { comment, commentBefore } = node
    const map = document.createNode({})
    map.commentBefore = [commentBefore, comment].filter(Boolean).join('\n') || undefined
    document.setIn(path, map)
  }
  document.setIn(key, false)
  try {
    return document.toString({ lineWidth: 0, flowCollectionPadding: false })
  } catch {
    // An alias without its anchor shows only here.
    return undefined
  }
}

/** Gives the skill's own files, the same for all that share its folder, and each job's new file. */
export function hideFromModel(jobs: Job<SkillLike>[]): { files: Asset[]; added: Map<Job, Added> } {
  const { modelInvocable, files: given = [] } = jobs[0]!.definition
  let files = given
  const added = new Map<Job, Added>()
  for (const job of jobs) {
    const { manualOnlyFile } = job.target.skills
    if (!manualOnlyFile || modelInvocable !== false) continue
    markCarried(job, 'modelInvocable')
    const { path, key } = manualOnlyFile
    const own = files.find((file) => file.path === path)
    const text = own ? switchedOff(decodeText(own.content), key) : manualOnlyFile.content
    if (text === undefined) {
      job.notes.push(USER_ONLY_NOTE)
      const message = `${job.target.title} lets the model start this skill, because "${key.join('.')}: false" cannot be added to its ${path}. Make that file and its "${key[0]}" valid YAML maps.`
      widen(job, ['modelInvocable'], 'user-only not enforced', message)
      continue
    }
    if (own)
      files = files.map((file) => (file === own ? { ...own, content: Buffer.from(text) } : file))
    else added.set(job, manualOnlyFile)
  }
  return { files, added }
}
