// OpenClaw's file hooks see no tools and cannot block, so this plugin hands on its events.
import { dispatch } from './dispatch.mjs'

const TOPICS = { exec: 'bash', write: 'write', edit: 'write', apply_patch: 'write' }
const OBSERVED = {
  session_start: 'pre-session',
  session_end: 'post-session',
  agent_end: 'post-command',
  subagent_ended: 'post-agent',
}

export function register(api) {
  async function run(event, raw) {
    const outcome = await dispatch({ platform: 'openclaw', event, raw })
    if (outcome.notices) api.logger.warn(outcome.notices)
    return { reason: outcome.block ?? outcome.question, input: outcome.input }
  }

  for (const [name, event] of Object.entries(OBSERVED)) {
    api.on(name, async (raw) => void (await run(event, raw)))
  }
  api.on('before_agent_run', async (raw) => {
    const { reason } = await run('pre-command', raw)
    return reason ? { outcome: 'block', reason, message: reason } : { outcome: 'pass' }
  })
  api.on('before_tool_call', async (raw) => {
    const topic = raw.toolName === 'sessions_spawn' ? 'agent' : TOPICS[raw.toolName]
    let params
    for (const each of [topic, 'tool'].filter(Boolean)) {
      const { reason, input } = await run(`pre-${each}`, { ...raw, params: params ?? raw.params })
      if (reason) return { block: true, blockReason: reason }
      params = input ?? params
    }
    return params && { params }
  })
  api.on('after_tool_call', async (raw) => {
    for (const each of [TOPICS[raw.toolName], 'tool'].filter(Boolean))
      await run(`post-${each}`, raw)
  })
}
