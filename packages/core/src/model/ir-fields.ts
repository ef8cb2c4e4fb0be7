// Which fields of the model have a place in the IR. All others travel under `OUR_EXTENSION`.
import { isUtf8 } from 'node:buffer'
import { createHash } from 'node:crypto'
import { isData, type Data } from './data.ts'
import type { Asset } from './extension.ts'

export const OUR_EXTENSION = 'agentmill'

export const IR_PLACES = {
  id: ['name'],
  description: ['description'],
  version: ['version'],
  author: ['author'],
  homepage: ['homepage'],
  body: ['persona', 'system_prompt'],
  personality: ['persona', 'personality_notes'],
  language: ['persona', 'language'],
  personaSections: ['persona', 'sections'],
  integrations: ['tools'],
  knowledge: ['knowledge'],
  triggers: ['triggers'],
  constraints: ['constraints'],
  install: ['install'],
  sourcePlatform: ['metadata', 'source_platform'],
  intendedFor: ['metadata', 'target_platforms'],
  createdAt: ['metadata', 'created_at'],
  updatedAt: ['metadata', 'updated_at'],
  sourceFile: ['metadata', 'source_file'],
  emoji: ['metadata', 'emoji'],
  keywords: ['metadata', 'tags'],
} satisfies Record<string, [string] | [string, string]>

/** Our targets under the IR's names for them. Its "copilot" is Microsoft 365's. */
export const IR_PLATFORMS: Partial<Record<string, string>> = {
  claude: 'claude-code',
  openclaw: 'openclaw',
  m365: 'copilot',
  bedrock: 'bedrock',
  vertex: 'vertex-ai',
}

function mapContents(value: unknown, convert: (asset: Data) => Data | undefined): unknown {
  if (Array.isArray(value)) return value.map((item) => mapContents(item, convert))
  if (!isData(value)) return value
  const entries = Object.entries(convert(value) ?? value)
  return Object.fromEntries(
    entries.map(([key, item]) => [
      key,
      item instanceof Uint8Array ? item : mapContents(item, convert),
    ]),
  )
}

/** Makes every asset in a value fit for JSON. */
export function packAssets(value: unknown): unknown {
  return mapContents(value, ({ content, ...rest }) => {
    if (!(content instanceof Uint8Array)) return undefined
    const encoding = isUtf8(content) ? 'utf8' : 'base64'
    return { ...rest, $encoding: encoding, content: Buffer.from(content).toString(encoding) }
  })
}

export function unpackAssets(value: unknown): unknown {
  return mapContents(value, ({ $encoding, ...rest }) => {
    if ($encoding !== 'utf8' && $encoding !== 'base64') return undefined
    const content: Asset['content'] = Buffer.from(String(rest.content), $encoding)
    return { ...rest, content }
  })
}

/** Our part is the model as it is, which no schema checks; this shows that nobody changed it. */
export function digestOf(part: Data): string {
  const inOrder = (_: string, value: unknown) =>
    isData(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value
  return createHash('sha256').update(JSON.stringify(part, inOrder)).digest('hex').slice(0, 16)
}
