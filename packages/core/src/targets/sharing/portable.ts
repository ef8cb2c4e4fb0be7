// One rendering of a skill for all the clients that read the same folder.
import { isDeepStrictEqual } from 'node:util'
import { isData, setKey, type Data } from '../../model/data.ts'
import { report, type Job } from '../job.ts'
import type { Syntax } from '../platform.ts'

/** What every one of the syntaxes understands in the same way. */
export function commonSyntax(syntaxes: Syntax[]): Syntax {
  const [first] = syntaxes as [Syntax]
  if (syntaxes.length === 1) return first
  const agree = (probe: (syntax: Syntax) => unknown) =>
    syntaxes.every((each) => probe(each) === probe(first))
  const hazards = syntaxes.flatMap(({ live, escaped }) =>
    [live, escaped].flatMap((each) => each?.source ?? []),
  )
  return {
    allArguments: agree((each) => each.allArguments) ? first.allArguments : undefined,
    argument: agree((each) => each.argument?.(0)) ? first.argument : undefined,
    skillFolder: agree((each) => each.skillFolder) ? first.skillFolder : undefined,
    live: hazards.length > 0 ? new RegExp(hazards.join('|'), 'm') : undefined,
    isShared: true,
  }
}

/** Clients ignore the keys that they do not know, so the file gets the keys of all. */
export function joinFields(all: Data[]): Data {
  const [first] = all as [Data]
  if (all.length === 1) return first
  const joined: Data = {}
  for (const fields of all) {
    for (const [key, value] of Object.entries(fields)) {
      const current = joined[key]
      // The longest description has every hint that some client has no key for.
      const isFuller = key === 'description' && String(value).length > String(current).length
      if (isData(current) && isData(value)) joined[key] = { ...value, ...current }
      else if (current === undefined || isFuller) joined[key] = value
    }
  }
  return joined
}

/** The overrides of all, where they do not contradict each other. */
export function joinOverrides(jobs: Job[]): Data {
  const joined: Data = {}
  const owners = new Map<string, string>()
  for (const job of jobs) {
    for (const [key, value] of Object.entries(job.overrides)) {
      const current = joined[key]
      const owner = owners.get(key)
      if (isData(current) && isData(value)) setKey(joined, key, { ...value, ...current })
      else if (owner === undefined) setKey(joined, key, value)
      else if (!isDeepStrictEqual(current, value)) {
        report(job, {
          code: 'dropped-field',
          field: ['overrides', job.platform.id, key],
          topic: 'override lost in a shared folder',
          message: `${job.platform.title} reads the same file as ${owner}, whose "${key}" is the one written.`,
        })
      }
      owners.set(key, owner ?? job.platform.title)
    }
  }
  return joined
}

export function reportForeignKeys(job: Job, fields: Data) {
  const { title, skill } = job.platform
  if (!skill.strict) return
  const foreign = Object.keys(fields).filter(
    (key) => key !== 'name' && fields[key] !== undefined && !(key in skill.keys),
  )
  if (foreign.length === 0) return
  report(job, {
    code: 'degraded',
    field: [],
    topic: "other clients' keys in a shared folder",
    message: `${title} does not allow ${foreign.join(', ')}, which other clients need in the same file. Clients ignore them; strict validators do not.`,
    severity: 'info',
  })
}
