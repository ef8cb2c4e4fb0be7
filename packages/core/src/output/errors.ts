// Errors that keep a file from being written, and their diagnostics.
import type { Diagnostic, Position } from '../types/diagnostic.ts'
import { unique } from '../utils/data.ts'
import { someOf } from '../utils/text.ts'

/** A reason not to write a file, worded for the user. */
export class OutputError extends Error {
  readonly code: string
  readonly position: Position | undefined

  constructor(code: string, message: string, position?: Position) {
    super(message)
    this.code = code
    this.position = position
  }
}

export function notOwned(what: string): OutputError {
  const message = `${what} is not recorded as written by agentmill, and differs from what the build puts there. Move it away, rename the source, or build with --force to overwrite it and keep a backup.`
  return new OutputError('output-conflict', message)
}

/** Its message is completed with the file's path and sources. */
class EditError extends OutputError {
  sources: string[] = []
  canMoveBack = true
}

export function editedByHand(what: string, sources: string[], canMoveBack = true): OutputError {
  const error = new EditError('edited-output', `${what} was edited after agentmill wrote it.`)
  return Object.assign(error, { sources: unique(sources), canMoveBack })
}

function adviceFor({ sources, canMoveBack }: EditError, path: string): string {
  const named = someOf(sources, 3)
  const word = /^[\w./@-]+$/.test(path) ? path : `"${path}"`
  // The other commands know only a project's own output.
  if (sources.some((source) => source.includes('/./')))
    return ` It comes from ${named}. Make the edit there and undo it here, or use --force, which keeps a backup.`
  const origin = named && ` It comes from ${named}, as \`agentmill why ${word}\` shows.`
  const move = canMoveBack
    ? `Run \`agentmill import ${word}\` to move the edit back`
    : 'Make the edit in the source and undo it here'
  return `${origin} ${named ? move : 'Undo the edit'}, or use --force, which keeps a backup.`
}

export function invalidSharedFile(reason: string, position?: Position): OutputError {
  const message = `The build has to edit this file, but ${reason}. Correct it and build again.`
  return new OutputError('invalid-shared-file', message, position)
}

const PERMISSION = 'permission is denied. Check who owns it and its folder'
const SYSTEM_REASONS: Record<string, string> = {
  EACCES: PERMISSION,
  EPERM: PERMISSION,
  EBUSY: 'another program holds it open. Close that and build again',
  EDQUOT: 'the disk quota is used up. Free some space and build again',
  ENOSPC: 'the disk is full. Free some space and build again',
  EROFS: 'the file system is read-only. Choose another folder',
  ENAMETOOLONG: 'the name is too long. Shorten the name of its source',
  ENOTDIR: 'a file is where one of its folders should be. Move that file away',
}

export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && 'syscall' in error && 'code' in error
    ? String(error.code)
    : undefined
}

/** Anything but an `OutputError` or a file system error is a bug, and is rethrown. */
export function toDiagnostic(error: unknown, path: string): Diagnostic {
  if (error instanceof OutputError) {
    const message = error.message + (error instanceof EditError ? adviceFor(error, path) : '')
    return { severity: 'error', code: error.code, message, path, ...error.position }
  }
  const code = systemCode(error)
  if (code === undefined) throw error
  const reason = SYSTEM_REASONS[code] ?? `the system reports ${code}`
  return { severity: 'error', code: 'write-failed', message: `Cannot write here: ${reason}.`, path }
}
