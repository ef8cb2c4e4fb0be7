// No client reads a templates folder unasked. A skill for each would crowd out the real skills,
// so each package gets one that lists and holds them all.
import { groupBy } from '../../model/data.ts'
import { sourcePaths, type Extension, type Skill, type Template } from '../../model/extension.ts'
import { addAssets, addFile, take, type Job } from '../job.ts'
import { parameterLine } from '../prompt/sections.ts'
import { bullets, codeList, oneLine, paragraphs, section } from '../syntax/markdown.ts'

const ENDINGS: Partial<Record<string, string>> = { yaml: 'yaml', json: 'json', handlebars: 'hbs' }
const DESCRIPTION_ROOM = 900

function fileName({ id, format }: Template): string {
  return `${id}.${ENDINGS[format] ?? 'md'}`
}

/** A manifest may describe a template by its sections alone. */
function contentOf({ body, sections = [] }: Template): string {
  return body || paragraphs(sections.map((name) => `## ${name}`))
}

function entry(template: Template): string | undefined {
  const { id, title, description, format, targetArtifact, sections, variables = [] } = template
  const file = fileName(template)
  return section(
    title ?? id,
    paragraphs([
      `[${file}](${file}) (${format}). ${oneLine(description)}`,
      targetArtifact && `Makes: ${targetArtifact}.`,
      sections && `Sections: ${codeList(sections)}.`,
      bullets(variables.map(parameterLine)),
    ]),
  )
}

function indexSkill(templates: Template[]): Skill {
  const [first] = templates as [Template]
  const names = templates.map(({ id }) => id).join(', ')
  const shown = names.length > DESCRIPTION_ROOM ? `${names.slice(0, DESCRIPTION_ROOM)}…` : names
  const introduction =
    'Read the template that fits, fill it in, and keep its structure. Ask for a required value that you cannot find.'
  return {
    kind: 'skill',
    id: first.package ? `${first.package}-templates` : 'templates',
    description: `Document templates. Use when writing one of these: ${shown}`,
    body: paragraphs(['# Templates', introduction, ...templates.map(entry)]),
    platform: 'generic',
    platforms: first.platforms,
    files: templates.map((template) => ({
      path: fileName(template),
      content: Buffer.from(contentOf(template)),
      executable: false,
      ...(template.passages && { passages: template.passages }),
    })),
    origin: {
      path: first.origin.path,
      copies: templates.flatMap(sourcePaths).slice(1),
      locate: () => first.origin.locate([]),
    },
  }
}

export function templateIndexes(extensions: Extension[]): Skill[] {
  const templates = extensions.filter((each) => each.kind === 'template')
  const groups = groupBy(templates, (each) => JSON.stringify([each.package, each.platforms]))
  return [...groups.values()].map(indexSkill)
}

export function adaptTemplate(job: Job<Template>): undefined {
  const inIndex = [
    'title',
    'description',
    'format',
    'variables',
    'sections',
    'targetArtifact',
  ] as const
  for (const field of [...inIndex, 'body'] as const) take(job, field)
  const { home } = job.platform
  if (!home) return
  addFile(job, `${home}/templates/${fileName(job.extension)}`, contentOf(job.extension))
  addAssets(job, `${home}/templates`)
}
