// Runs the hooks of one event in order, until one blocks.
import path from 'node:path'
import { execute } from './execute.mjs'
import { claudePayloads, inputOf, normalize } from './payload.mjs'
import { concerns, loadHooks, TREE } from './select.mjs'
import { verdictOf } from './verdict.mjs'

const BLOCKABLE = /^pre-(?!session)/

function environmentOf(hook, root) {
  const env = { ...process.env, CLAUDE_PROJECT_DIR: root }
  for (const [name, value] of Object.entries(hook.env ?? {})) {
    env[name] = value.startsWith('.agentmill/hooks/') ? path.join(TREE, value) : value
  }
  return env
}

function record(outcome, hook, verdict, event) {
  const { objection, question, failure, context, notice, changes } = verdict
  // In Claude Code, which such a script was written for, a crash lets the action through.
  const stopping = objection ?? (hook.payload === 'claude' ? undefined : failure)
  if (stopping && hook.canBlock) outcome.block = stopping
  else if (objection && event.startsWith('post-')) outcome.context.push(objection)
  else if (objection || failure) outcome.notices.push(objection ?? failure)
  if (question && hook.canBlock) outcome.question = question
  if (context) outcome.context.push(context)
  if (notice) outcome.notices.push(notice)
  if (!changes) return
  if (hook.canModify) outcome.input = { ...outcome.input, ...changes }
  else outcome.notices.push(`The hook "${hook.id}" may not modify this, so its change is ignored.`)
}

async function runHooks({ platform, registeredFor = platform, event, raw, signal }, outcome) {
  const root = platform === 'claude-plugin' ? process.env.CLAUDE_PROJECT_DIR || process.cwd() : TREE
  const started = Date.now()
  for (const hook of loadHooks({ platform, registeredFor, event })) {
    if (!raw) {
      const failure = `The hook "${hook.id}" could not run: the client sent no JSON object.`
      record(outcome, hook, { failure }, event)
      continue
    }
    const input = outcome.input ?? inputOf(raw)
    const payload = normalize({ platform, event, raw, input, root })
    if (!concerns(hook, payload, root)) continue
    for (const stdin of hook.payload === 'claude' ? claudePayloads(payload, input) : [payload]) {
      // A client lets the action through when its own limit passes, so we stop short of it.
      const left = hook.eventTimeout - Math.floor((Date.now() - started) / 1000)
      const result = await execute(hook.command, {
        cwd: root,
        env: environmentOf(hook, root),
        stdin: JSON.stringify(stdin),
        seconds: Math.max(0, Math.min(hook.timeout, left)),
        signal,
      })
      const verdict = verdictOf(hook, result)
      verdict.changes &&= { ...input, ...verdict.changes }
      record(outcome, hook, verdict, event)
      if (outcome.block || signal?.aborted) return
    }
  }
}

/** Gives `{ block?, question?, input?, context, notices }`. `input` is the tool's, rewritten. */
export async function dispatch(call) {
  const outcome = { context: [], notices: [] }
  try {
    await runHooks(call, outcome)
  } catch (error) {
    const reason = `The ${call.event} hooks could not run (${error.message}). Build them again.`
    if (BLOCKABLE.test(call.event)) outcome.block = reason
    else outcome.notices.push(reason)
  }
  return {
    ...outcome,
    context: outcome.context.join('\n\n') || undefined,
    notices: outcome.notices.join('\n') || undefined,
  }
}
