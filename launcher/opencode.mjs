// OpenCode has no command hooks, so this plugin hands its events to the launcher.
import { dispatch } from './dispatch.mjs'

const TOPICS = { bash: 'bash', write: 'write', edit: 'write', apply_patch: 'write', task: 'agent' }
const BUS_EVENTS = { 'session.deleted': 'post-session', 'command.executed': 'post-command' }

const eventsOf = (when, tool) => [TOPICS[tool], 'tool'].filter(Boolean).map((it) => `${when}-${it}`)

export async function AgentmillHooks({ client, directory }) {
  /** By session: what its start hooks have to say, once they are done. */
  const openings = new Map()

  async function run(event, raw) {
    const outcome = await dispatch({ platform: 'opencode', event, raw: { cwd: directory, ...raw } })
    if (outcome.notices) {
      await client.app.log({ body: { service: 'hooks', level: 'warn', message: outcome.notices } })
    }
    const reason = outcome.block ?? outcome.question
    if (reason) throw new Error(reason)
    return outcome
  }

  return {
    async event({ event: { type, properties } }) {
      if (properties?.info?.parentID) return
      if (type === 'session.created') {
        openings.set(properties.info.id, run('pre-session', properties))
      } else if (Object.hasOwn(BUS_EVENTS, type)) await run(BUS_EVENTS[type], properties)
    },
    async 'experimental.chat.system.transform'({ sessionID }, { system }) {
      const opening = await openings.get(sessionID)
      if (opening?.context) system.push(opening.context)
    },
    async 'command.execute.before'(input) {
      await run('pre-command', input)
    },
    async 'tool.execute.before'(input, { args }) {
      for (const event of eventsOf('pre', input.tool)) {
        Object.assign(args, (await run(event, { ...input, args })).input)
      }
    },
    async 'tool.execute.after'(input, result) {
      for (const event of eventsOf('post', input.tool)) {
        const { context } = await run(event, { ...input, result })
        if (context) result.output += `\n\n${context}`
      }
    },
  }
}
