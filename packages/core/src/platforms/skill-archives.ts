// The two ways to publish skills one by one: on a web site, and as files to upload.
import { createHash } from 'node:crypto'
import { ARCHIVE_LIMITS, MAIN_FILE, sizeOfAll } from '../render/archives/format.ts'
import { zip } from '../render/archives/zip.ts'
import type { ArchiveFormat, PackedSkill } from '../types/archive.ts'
import { joinOwners } from '../utils/definitions.ts'
import { jsonFile, withThousands } from '../utils/text.ts'

const SITE_FOLDER = '.well-known/agent-skills'

function download({ name, files }: PackedSkill) {
  return files.length === 1
    ? { type: 'skill-md', url: `${name}/${MAIN_FILE}`, content: files[0]!.content }
    : { type: 'archive', url: `${name}.zip`, content: zip(files) }
}

/** The `skills` installer 1.7.4 passes over such a skill without a word. */
function installerProblems({ name, description, files }: PackedSkill): string[] {
  const skips = (what: string, remedy: string) =>
    `The "skills" installer skips "${name}", because ${what}. ${remedy}`
  const past = (size: number, max: number, unit: string, remedy: string) =>
    size > max &&
    skips(`it has ${withThousands(size)} ${unit}, and ${withThousands(max)} is the limit`, remedy)
  const fewer = 'Leave files out with "exclude", or split the skill.'
  const odd = files.find(({ path }) => /\\|^[A-Za-z]:/.test(path))
  return [
    past(files.length, ARCHIVE_LIMITS.files, 'files', fewer),
    past(sizeOfAll(files), ARCHIVE_LIMITS.bytes, 'bytes', fewer),
    past(description.length, 1024, 'UTF-16 units of description', 'Shorten it.'),
    odd && skips(`it takes ${odd.path} for a Windows path`, 'Rename that file.'),
  ].filter((problem) => typeof problem === 'string')
}

/**
 * Skills for a web site, in the layout of the Agent Skills discovery RFC 0.2.0.
 *
 * @evidence The `skills` installer 1.7.4 installs from the output.
 * @setup Copy the output's `.well-known` folder into your site's public folder. The index has a
 *   SHA-256 digest of each file, so the site must serve the files unchanged.
 * @setup Users run `npx skills add` with your site's address.
 * @note `.well-known/agent-skills/` holds `index.json`, and for each skill either `<name>/SKILL.md`
 *   or, if it has more files, `<name>.zip`.
 * @note Agents, commands and rules become skills.
 * @limit MCP servers and hooks are reported and left out.
 * @limit The installer silently skips a skill with more than 1,000 files or 50 MiB, or with a
 *   backslash in a file name. The build warns about these.
 * @see https://github.com/cloudflare/agent-skills-discovery-rfc
 */
export const wellKnown: ArchiveFormat<'well-known'> = {
  id: 'well-known',
  title: 'A skills index',
  verified: 'run',
  problems: installerProblems,
  write(skills) {
    const downloads = skills.map((skill) => ({ ...skill, ...download(skill) }))
    const index = {
      $schema: 'https://schemas.agentskills.io/discovery/0.2.0/schema.json',
      // A relative URL holds wherever the site is served.
      skills: downloads.map(({ name, type, description, url, content }) => ({
        ...{ name, type, description, url },
        digest: `sha256:${createHash('sha256').update(content).digest('hex')}`,
      })),
    }
    return [
      { url: 'index.json', content: jsonFile(index), ...joinOwners(skills) },
      ...downloads,
    ].map(({ url, content, sources }) => ({ path: `${SITE_FOLDER}/${url}`, content, sources }))
  },
}

/**
 * One ZIP file for each skill, to upload to a service such as Claude's apps.
 *
 * @evidence No archive was uploaded.
 * @note `<name>.zip` has the folder `<name>/` at its root. Agents, commands and rules become
 *   skills.
 * @limit MCP servers and hooks are reported and left out.
 * @limit Anthropic's validator rejects `<` and `>` in a description. The build warns about them.
 * @see https://github.com/anthropics/skills/tree/main/skills/skill-creator/scripts
 */
export const skillZip: ArchiveFormat<'skill-zip'> = {
  id: 'skill-zip',
  title: 'A skill archive',
  verified: 'documents',
  problems: ({ description }) =>
    /[<>]/.test(description)
      ? [
          'Anthropic\'s skill validator rejects a description with "<" or ">". Reword it, or give another as overrides.skill-zip.description.',
        ]
      : [],
  write: (skills) =>
    skills.map(({ name, files, sources }) => ({
      path: `${name}.zip`,
      content: zip(files, name),
      sources,
    })),
}
