// Gives each definition the nearest form that a platform loads.
import { hasErrors, type Diagnostic } from '../model/diagnostic.ts'
import type { Extension } from '../model/extension.ts'
import { invocationNames } from './invocation-names.ts'
import { report, settingFor, startJob, take, type Job, type Piece, type Tree } from './job.ts'
import { emitAgent, notePreloadedSkills } from './kinds/agent.ts'
import { tryCommand } from './kinds/command.ts'
import { tryRule } from './kinds/rule.ts'
import { emitSkill, type SkillLike } from './kinds/skill.ts'
import { reportLeftovers, waiveFields } from './leftovers.ts'

export interface Emitted {
  pieces: Piece[]
  diagnostics: Diagnostic[]
}

export function isMeantFor({ platforms }: Extension, { platform }: Tree): boolean {
  return (settingFor(platform, platforms) ?? platforms?.['*']) !== 'none'
}

function reportRenamed(job: Job, name: string) {
  const { id, kind } = job.extension
  if (name === id) return
  report(job, {
    code: 'degraded',
    field: ['id'],
    topic: 'renamed',
    message: `This ${kind} is called "${name}" in ${job.platform.title}, because "${id}" is too long or taken there.`,
  })
}

function asSkill(job: Job<SkillLike>, name: string, reason?: string): Job {
  const { kind } = job.extension
  if (reason) {
    report(job, {
      code: 'degraded',
      field: [],
      topic: 'written as skills',
      message: `${job.platform.title} ${reason}, so this ${kind} becomes a skill.`,
      severity: kind === 'command' ? 'info' : 'warning',
    })
  }
  reportRenamed(job, name)
  emitSkill(job, job.platform.skill, name)
  return job
}

function render(tree: Tree, extension: Extension, name: string): Job {
  switch (extension.kind) {
    case 'skill':
      return asSkill(startJob(tree, extension), name)
    case 'agent': {
      const job = startJob(tree, extension)
      if (tree.platform.agent) {
        emitAgent(job, tree.platform.agent)
        return job
      }
      notePreloadedSkills(job)
      return asSkill(job, name, 'has no subagent files')
    }
    case 'command': {
      const job = startJob(tree, extension)
      const isBuiltIn = tree.platform.command?.builtIn?.includes(name)
      const ownName = isBuiltIn ? `${name}-command` : name
      const reason = tryCommand(job, ownName)
      if (reason) return asSkill(startJob(tree, extension), name, reason)
      reportRenamed(job, ownName)
      return job
    }
    case 'rule': {
      const job = startJob(tree, extension)
      const reason = tryRule(job)
      if (!reason) return job
      const manual = extension.activation === 'manual' ? { modelInvocable: false } : {}
      const skill = startJob(tree, { ...extension, ...manual })
      take(skill, 'activation')
      return asSkill(skill, name, reason)
    }
    case 'team': {
      const job = startJob(tree, extension)
      report(job, {
        code: 'not-built',
        field: [],
        topic: 'team omitted',
        message: `Skipped: a team is checked, but not built for ${tree.platform.title}.`,
        severity: 'info',
      })
      waiveFields(job)
      return job
    }
    default: {
      const job = startJob(tree, extension)
      report(job, {
        code: 'dropped-field',
        field: [],
        topic: 'package manifest omitted',
        message: `${tree.platform.title} has no packages: the members are written, the manifest is not.`,
        severity: 'info',
      })
      waiveFields(job)
      return job
    }
  }
}

export function emitAll(tree: Tree, extensions: Extension[], into: Emitted) {
  const names = invocationNames(extensions)
  for (const extension of extensions) {
    if (!isMeantFor(extension, tree)) continue
    finishJob(render(tree, extension, names.get(extension)!), into)
  }
}

/** A job with an error contributes no files: the client would reject them. */
export function finishJob(job: Job, into: Emitted) {
  reportLeftovers(job)
  into.diagnostics.push(...job.diagnostics)
  if (hasErrors(job.diagnostics)) return
  for (const piece of job.pieces) into.pieces.push(piece)
}
