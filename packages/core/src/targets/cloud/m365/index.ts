// A Microsoft 365 app package that holds one declarative agent.
import { dataOf, isData } from '../../../model/data.ts'
import { jsonFile } from '../../../model/literals.ts'
import { APP_MANIFEST, filesNamedIn, isPackagePath } from '../../../model/m365.ts'
import { vetOverrides } from '../../format.ts'
import { addFile, take, type Job } from '../../job.ts'
import type { Format } from '../../platform.ts'
import { cloudPlatform, type CloudAgent } from '../platform.ts'
import { declarativeAgent } from './agent.ts'
import { deployGuide } from './deploy.ts'
import { icons } from './icons.ts'
import { AGENT_FILE, appManifest } from './manifest.ts'
import { clipAndReport, leaveOut, literalLine } from './text.ts'

/** The agent's own keys, then `manifest` for the app's and `documents` for further JSON files. */
const FORMAT: Format = {
  strict: true,
  keys: {
    ...{ $schema: 'text', version: 'text', id: 'text', name: 'text', description: 'text' },
    ...{ instructions: 'text', capabilities: 'list', conversation_starters: 'list' },
    ...{ actions: 'list', worker_agents: 'list', user_overrides: 'list', disclaimer: 'map' },
    ...{ behavior_overrides: 'map', editorial_answers: 'map', sensitivity_label: 'map' },
    ...{ manifest: 'map', documents: 'map' },
  },
}

function emitAgent(job: Job<CloudAgent>, name: string) {
  vetOverrides(job, FORMAT)
  const shown = literalLine(job, 'title', take(job, 'title') ?? '') || name
  const title = clipAndReport(job, 'title', shown, 100)
  const description = literalLine(job, 'description', take(job, 'description')) || title
  const manifest = appManifest(job, name, title, description)
  const further = dataOf(job.overrides.documents)
  const { actions, worker_agents } = job.overrides
  const named = filesNamedIn([manifest, further, actions, worker_agents])
  const files = take(job, 'files') ?? []
  const knowledge = files.filter(({ path }) => !named.includes(path))
  const { agent, plugins, embedded } = declarativeAgent(job, { title, description }, knowledge)

  const documents = new Map<string, unknown>([
    [APP_MANIFEST, manifest],
    [AGENT_FILE, agent],
    ...plugins.map(({ file, document }) => [file, document] as const),
  ])
  for (const [path, document] of Object.entries(further)) {
    if (isPackagePath(path) && path !== APP_MANIFEST && path !== AGENT_FILE)
      documents.set(path, document)
    else
      leaveOut(
        job,
        ['overrides', 'm365', 'documents', path],
        `"${path}"`,
        'it must be a new path inside the package',
      )
  }
  const texts = [...documents].map(([path, data]) => [path, jsonFile(data)] as const)

  const contents = new Map<string, string | Uint8Array>()
  for (const [role, icon] of Object.entries(icons())) {
    const path = isData(manifest.icons) && manifest.icons[role]
    if (isPackagePath(path)) contents.set(path, icon)
  }
  for (const { path, content } of [
    ...files.filter((file) => named.includes(file.path)),
    ...embedded,
  ])
    contents.set(path, content)
  for (const [path, text] of texts) contents.set(path, text)
  contents.set(
    'DEPLOY.md',
    deployGuide(
      name,
      texts.map(([, text]) => text),
    ),
  )
  for (const [path, content] of contents) addFile(job, `${name}/${path}`, content)
}

export const m365 = cloudPlatform({ id: 'm365', title: 'Microsoft 365 Copilot', emitAgent })
