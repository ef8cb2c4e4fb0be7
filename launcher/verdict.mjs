// Reads what a hook's run means: `{ objection?, question?, failure?, context?, notice?, changes? }`.
import { isObject, parseObject } from './payload.mjs'

function ownAnswer({ command, input }) {
  const changes = { ...(isObject(input) && input), ...(typeof command === 'string' && { command }) }
  return Object.keys(changes).length > 0 ? { changes } : {}
}

function claudeAnswer(answer, fallback) {
  const specific = answer.hookSpecificOutput ?? {}
  const decision = specific.permissionDecision ?? answer.decision
  const reason = specific.permissionDecisionReason || answer.reason || answer.stopReason || fallback
  const objects = ['deny', 'block'].includes(decision) || answer.continue === false
  return {
    objection: objects ? reason : undefined,
    question: decision === 'ask' ? reason : undefined,
    context: specific.additionalContext,
    notice: answer.systemMessage,
    changes: isObject(specific.updatedInput) ? specific.updatedInput : undefined,
  }
}

export function verdictOf(hook, { status, failure, stdout, stderr }) {
  const fallback = `The hook "${hook.id}" objects, and gave no reason.`
  if (status === 2) return { objection: stderr || stdout || fallback }
  if (failure) return { failure: `The hook "${hook.id}" ${failure}${stderr ? `: ${stderr}` : '.'}` }
  const answer = parseObject(stdout)
  if (answer && hook.payload === 'claude') return claudeAnswer(answer, fallback)
  if (hook.addsContext) return { context: stdout }
  return answer ? ownAnswer(answer) : {}
}
