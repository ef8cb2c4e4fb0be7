// Several clients read each other's instruction files. Each should still get a rule only once.
import { parentOf } from '../../model/paths.ts'
import { addSection, isMeantFor, type Job } from '../job.ts'
import type { Platform } from '../platform.ts'

const COMMON_FILE = 'AGENTS.md'

/** The file or folder that a platform's rules go to when it is alone. */
function ownPlace({ rule, instructions }: Platform): string | undefined {
  return rule ? parentOf(rule.path('name')) : instructions?.path
}

function overheard(listener: Platform, peers: Platform[]): Platform[] {
  return peers.filter(
    (peer) => peer !== listener && listener.alsoReads?.includes(ownPlace(peer) ?? ''),
  )
}

function peersOf(job: Job): Platform[] {
  return job.peers.filter((peer) => isMeantFor(job.extension, peer))
}

/**
 * Whether the text goes to AGENTS.md for everyone. A scoped rule loses its scope there, so it
 * goes only when some client would otherwise miss it or get it twice.
 */
export function usesCommonFile(job: Job, isScoped: boolean): boolean {
  const peers = peersOf(job)
  return peers.some(
    (peer) => ownPlace(peer) === COMMON_FILE || overheard(peer, peers).length > (isScoped ? 1 : 0),
  )
}

/** The platform whose file this one reads anyway, or else itself. */
export function ruleHost(job: Job): Platform {
  return overheard(job.platform, peersOf(job))[0] ?? job.platform
}

export function addToCommonFile(job: Job, text: string) {
  addSection(job, COMMON_FILE, text)
  const { importFile } = job.platform
  if (importFile) addSection(job, importFile, `@${COMMON_FILE}\n`)
}

/** Whether a client would load the file at a path in the project. */
export function loads(platform: Platform, path: string): boolean {
  const { skill, alsoReads = [], importFile } = platform
  const places = [...skill.folders, ...alsoReads, ownPlace(platform), importFile && COMMON_FILE]
  return places.some((place) => place && `${path}/`.startsWith(`${place}/`))
}
