// Rendering is the dearest part of lint, and most sources are nowhere near any limit.
import type { Extension } from '../model/extension.ts'
import type { Config } from '../model/options.ts'
import { PLATFORMS } from '../targets/platforms/index.ts'

/** Fields that add nothing to a description, and little to a prompt. Any other means rendering. */
const PLAIN_FIELDS = new Set(
  `kind id origin platform description body version license keywords
  model color tools allowedTools argumentHint`.split(/\s+/),
)
/** None of these goes into an instruction file, which has a limit of its own. */
const PLAIN_KINDS = ['agent', 'command', 'skill'] as const
type PlainKind = (typeof PLAIN_KINDS)[number]

/** Generous bounds on what a target adds: words for one placeholder, and all its notes together. */
const PLACEHOLDER_BYTES = 32
const NOTES_BYTES = 4000

/** The tightest limits on a kind, in its own form or as a skill. */
function roomFor(kind: PlainKind, { targets }: Config) {
  const platforms = targets.filter((id) => id !== 'ir').map((id) => PLATFORMS[id])
  // A platform that renders by itself has limits that its table does not show.
  if (platforms.some(({ adapt }) => adapt)) return undefined
  const formats = platforms.flatMap((platform) => [platform[kind], platform.skill])
  const least = (limits: ({ max: number } | undefined)[]) =>
    Math.min(...limits.map((limit) => limit?.max ?? Infinity))
  return {
    description: least(formats.map((format) => format?.descriptionLimit)),
    prompt: least(formats.map((format) => format?.bodyLimit)),
  }
}

function promptBound({ body, description, origin, ...fields }: Extension): number {
  const placeholders = body.match(/\$|!`/g)?.length ?? 0
  return (
    2 * (Buffer.byteLength(body) + Buffer.byteLength(description)) +
    PLACEHOLDER_BYTES * placeholders +
    8 * Buffer.byteLength(JSON.stringify(fields)) +
    NOTES_BYTES
  )
}

/** True only where rendering cannot report `target-limits` or `valid-overrides`. */
export function surelyFits(config: Config): (extension: Extension) => boolean {
  if (Object.keys(config.limits).length > 0) return () => false
  const rooms = new Map<string, ReturnType<typeof roomFor>>(
    PLAIN_KINDS.map((kind) => [kind, roomFor(kind, config)]),
  )
  return (extension) => {
    const room = rooms.get(extension.kind)
    return (
      room !== undefined &&
      Object.entries(extension).every(
        ([key, value]) => PLAIN_FIELDS.has(key) || value === undefined,
      ) &&
      // The id stands in for a missing description.
      Buffer.byteLength(extension.description + extension.id) <= room.description &&
      (room.prompt === Infinity || promptBound(extension) <= room.prompt)
    )
  }
}
