import { createHash } from 'node:crypto'
import { dataOf, type Data } from '../../../model/data.ts'
import { withOverrides } from '../../format.ts'
import { take, type Job } from '../../job.ts'
import { ACCENT } from './icons.ts'
import { clip, clipAndReport, leaveOut, literalLine, parameter } from './text.ts'

export const AGENT_FILE = 'declarativeAgent.json'

const URL_NAMESPACE = Buffer.from('6ba7b8119dad11d180b400c04fd430c8', 'hex')

/** A version 5 UUID, so that a new build updates the app instead of adding another. */
function appId(name: string): string {
  const hash = createHash('sha1').update(URL_NAMESPACE).update(`agentmill:${name}`).digest()
  hash[6] = (hash[6]! & 0x0f) | 0x50
  hash[8] = (hash[8]! & 0x3f) | 0x80
  return hash.toString('hex', 0, 16).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')
}

function versionOf(job: Job): string {
  const version = take(job, 'version') ?? '1.0.0'
  if (/^\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/.test(version)) return version
  leaveOut(job, ['version'], `The version "${version}"`, 'an app needs three numbers, as in 1.0.0')
  return '1.0.0'
}

export function appManifest(job: Job, name: string, title: string, description: string): Data {
  const author = literalLine(job, 'author', take(job, 'author') ?? '')
  const hasSite = /^https:\/\//.test(job.extension.homepage ?? '')
  const generated = {
    $schema: 'https://developer.microsoft.com/json-schemas/teams/v1.24/MicrosoftTeams.schema.json',
    manifestVersion: '1.24',
    version: versionOf(job),
    id: appId(name),
    developer: {
      name: clipAndReport(job, 'author', author, 32) || parameter('PUBLISHER'),
      websiteUrl: hasSite ? take(job, 'homepage') : `https://${parameter('WEBSITE_ADDRESS')}`,
      privacyUrl: `https://${parameter('PRIVACY_ADDRESS')}`,
      termsOfUseUrl: `https://${parameter('TERMS_ADDRESS')}`,
    },
    name: { short: clip(title, 30), full: title },
    description: { short: clip(description, 80), full: clip(description, 4000) },
    icons: { color: 'color.png', outline: 'outline.png' },
    accentColor: ACCENT,
    copilotAgents: { declarativeAgents: [{ id: 'declarativeAgent', file: AGENT_FILE }] },
  }
  return withOverrides(generated, dataOf(job.overrides.manifest))
}
