// Several clients read each other's instruction files. Each should still get a rule only once.
import type { Rule } from '../kinds/rule.ts'
import type { RuleFormat } from '../types/format.ts'
import type { Job } from '../types/job.ts'
import type { InFolder, Target } from '../types/platform.ts'
import { isWithin } from '../utils/paths.ts'
import { referTo } from './deployment.ts'
import { renderFile } from './file.ts'
import { addFile, addSection, isMeantFor, startJob } from './job.ts'
import { findIn, originalFor } from './originals.ts'
import { keepLiteral } from './prompt/live-forms.ts'

export const COMMON_FILE = 'AGENTS.md'

/** The file or folder that a platform's rules go to when it is alone. */
function ownPlace({ rules, instructions }: Target): string | undefined {
  return rules ? rules.folder : instructions?.path
}

function peersReadBy(reader: Target, peers: Target[]): Target[] {
  return peers.filter(
    (peer) => peer !== reader && reader.rules?.alsoReads.includes(ownPlace(peer) ?? ''),
  )
}

function peersOf(job: Job): Target[] {
  return job.destination.targets.filter((peer) => isMeantFor(job.definition, peer))
}

/** Whether always-loaded text goes to AGENTS.md for all, as some would miss it or get it twice. */
export function usesCommonFile(job: Job): boolean {
  const { plugin, instructionFiles } = job.target
  // A client that loads no instruction file at all keeps the text in its rules.
  if (plugin || instructionFiles?.files.length === 0) return false
  const peers = peersOf(job)
  return peers.some((peer) => ownPlace(peer) === COMMON_FILE || peersReadBy(peer, peers).length > 0)
}

/** The target whose rule file this platform gets a rule from: itself, unless it reads a peer's. */
export function ruleWriter(job: Job<Rule>): Target {
  const peers = peersOf(job)
  // Beside its successor, a retired platform's files have only that one for a reader.
  const reader = peers.find(({ predecessor }) => predecessor === job.target.id) ?? job.target
  const hasForm = ({ rules }: Target) => rules?.activations.includes(job.definition.activation)
  return peersReadBy(reader, peers).find(hasForm) ?? job.target
}

/** Whether a client that has the original would also load a rule file in this format. */
export function reachesHolder(job: Job, format: InFolder<RuleFormat>): boolean {
  const path = format.path(job.definition.id)
  return peersOf(job).some(
    (target) => originalFor({ ...job, target }, job.definition) && findIn(target, 'rule', path),
  )
}

/** Whether the client finds the skill that a rule becomes for a client with no rules on request. */
export function findsAsSkill(job: Job): boolean {
  const { folders } = job.target.skills
  return peersOf(job).some(
    ({ rules, skills }) =>
      !rules?.activations.includes('model') && folders.includes(skills.folders[0]),
  )
}

/** The rule's file for another target, which a target with no scoped rules can point at. */
export function peerRuleFile(job: Job): string | undefined {
  if (job.target.scope === 'user') return undefined
  const peer = peersOf(job).find(({ rules }) => rules?.activations.includes('paths'))
  return peer?.rules && referTo(job, peer.rules.path(job.definition.id), peer)
}

/** A client treats an imported file as it does the file that imports it. */
function literalFor(job: Job, text: string, readers: Target[]): string {
  const formsOf = ({ instructions, rules }: Target) => (instructions ?? rules)?.liveForms
  return keepLiteral(
    job,
    text,
    readers.map((reader) => [reader, formsOf(reader)]),
  )
}

/** The text as it can stand in AGENTS.md. */
export function literalForAll(job: Job, text: string): string {
  const readers = job.destination.targets.filter((target) => loads(target, COMMON_FILE))
  return literalFor(job, text, readers)
}

/**
 * Puts text where it is always loaded. Returns false if the platform has no such place. Imports of
 * AGENTS.md are added by `placeInstructions`.
 */
export function addInstructions(job: Job, text: string): boolean {
  const { instructions, rules } = job.target
  const { kind, id } = job.definition
  if (usesCommonFile(job)) addSection(job, COMMON_FILE, literalForAll(job, text))
  else if (instructions) addSection(job, instructions.path, literalFor(job, text, [job.target]))
  else if (rules) {
    const asRule = { kind: 'rule', activation: 'always', id, description: '', body: text } as const
    const { dialect, origin } = job.definition
    const fields = rules.fields(startJob(job, { ...asRule, dialect, origin }))
    // The kind keeps it apart from a rule with the same id.
    addFile(job, rules.path(`${id}.${kind}`), renderFile(job, rules, fields, text))
  } else return false
  return true
}

/** For text that one client imports, and no other loads. */
export function privateFileOf({ home }: Target): string {
  return `${home}/agentmill.md`
}

/** A folder for files that always-loaded text points at, the same for all that share that text. */
export function sharedHome({ destination, target }: Job): string {
  return destination.scope !== 'user' && destination.targets.length > 1 ? '.agents' : target.home
}

/** Whether a client would load the file at a path in the project. */
export function loads(target: Target, path: string): boolean {
  const { skills, rules, importFile } = target
  const places = [
    ...skills.folders,
    ...(rules?.alsoReads ?? []),
    ownPlace(target),
    importFile && COMMON_FILE,
  ]
  return places.some((place) => place && isWithin(path, place))
}
