// Says an outcome in each client's own way: `{ status?, json?, message? }`.
// They avoid "allow", which in Claude Code and Droid would bypass the user's permission rules.

const TAKES_CONTEXT = /^(pre-(session|command)|post-(bash|write|tool))$/

const refusal = (message) => ({ status: 2, message })

function grouped({ block, question, context, notices }, { event, raw }, fields) {
  const reason = block ?? (fields?.permissionDecision === 'ask' ? undefined : question)
  if (reason) return refusal(reason)
  const additionalContext = TAKES_CONTEXT.test(event) ? context : undefined
  const systemMessage = [notices, !additionalContext && context].filter(Boolean).join('\n')
  const specific = { hookEventName: raw.hook_event_name, additionalContext, ...fields }
  const json = {
    ...(systemMessage && { systemMessage }),
    ...((additionalContext || fields) && { hookSpecificOutput: specific }),
  }
  return Object.keys(json).length > 0 ? { json } : {}
}

function claude(outcome, call) {
  const { input, question } = outcome
  const asking = question && { permissionDecision: 'ask', permissionDecisionReason: question }
  return grouped(outcome, call, (input || asking) && { updatedInput: input, ...asking })
}

function codex(outcome, call) {
  // Codex takes a rewrite only with "allow".
  const fields = outcome.input && { permissionDecision: 'allow', updatedInput: outcome.input }
  return grouped(outcome, call, fields)
}

/** Copilot drops stderr. The CLI reads the top-level keys, and VS Code the nested ones. */
function copilot({ block, question, input, context, notices }, { raw }) {
  const reason = block ?? question
  const decision = reason && {
    permissionDecision: block ? 'deny' : 'ask',
    permissionDecisionReason: reason,
  }
  const fields = { ...decision, additionalContext: context }
  const hookEventName = raw.hook_event_name ?? raw.hookEventName
  const hookSpecificOutput = hookEventName && { hookEventName, ...fields, updatedInput: input }
  const json = { ...fields, modifiedArgs: input, hookSpecificOutput }
  return { json: reason || input || context ? json : undefined, message: notices }
}

function cursor({ block, question, input, context, notices }, { event }) {
  const reason = block ?? question
  if (!reason) {
    return { json: { updated_input: input, additional_context: context }, message: notices }
  }
  if (event === 'pre-command') return { json: { continue: false, user_message: reason } }
  return { json: { permission: 'deny', user_message: reason, agent_message: reason } }
}

function windsurf({ block, question, context, notices }) {
  const reason = block ?? question
  return reason ? refusal(reason) : { message: [notices, context].filter(Boolean).join('\n') }
}

const ANSWERS = {
  claude,
  'claude-plugin': claude,
  codex,
  copilot,
  cursor,
  windsurf,
  factory: claude,
  gemini: (outcome, call) => grouped(outcome, call, outcome.input && { tool_input: outcome.input }),
}

export function answerFor(platform, event, outcome, raw) {
  return ANSWERS[platform](outcome, { event, raw })
}
