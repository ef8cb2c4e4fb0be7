import type { Data } from '../../../model/data.ts'
import type { IrTool } from '../../../model/ir.ts'
import { toolResource } from '../../../model/vertex.ts'
import { isOwnDialect, report, take, type Job } from '../../job.ts'
import type { CloudAgent } from '../platform.ts'
import { reportFilledIn } from './deploy.ts'

function caveats({ kind, endpoint, auth }: IrTool): (string | false | undefined)[] {
  const hasAuth = auth && auth.type !== 'none'
  if (kind !== 'openapi') {
    return [
      (hasAuth || endpoint) &&
        'is run by the program that calls the agent, so its endpoint and auth are left to that program',
    ]
  }
  return [
    'is written as one POST request to its endpoint, with its parameters as the JSON body. For another API, give its document as overrides.vertex.tools.<name>.openApiSpec.textSchema',
    endpoint?.includes('?') && 'loses the query of its endpoint, which an OpenAPI path cannot hold',
    auth?.type === 'oauth2' && 'signs in with client credentials, not as the user',
    (auth?.type === 'basic' || auth?.type === 'config_key') &&
      `is called without credentials, since Vertex AI has no ${auth.type} auth`,
  ]
}

/** Function and OpenAPI tools, by name. */
export function callableTools(job: Job<CloudAgent>): Map<string, Data> {
  const tools = new Map<string, Data>()
  for (const [index, tool] of (take(job, 'integrations') ?? []).entries()) {
    if (tool.platform_availability?.includes('vertex-ai') === false) continue
    const field = ['integrations', index]
    const { name, kind = tool.parameters ? 'function' : 'unknown' } = tool
    const isCallable = kind === 'function' || kind === 'openapi'
    if (!isCallable || tools.has(name)) {
      const reason = isCallable ? 'takes each name once' : `has no ${kind} tools`
      const message = `Vertex AI ${reason}, so the tool "${name}" is left out.`
      report(job, { code: 'dropped-field', field, topic: 'tool omitted', message })
      continue
    }
    tools.set(name, toolResource(tool))
    reportFilledIn(job, field, [name, tool.description, tool.parameters])
    for (const caveat of isOwnDialect(job) ? [] : caveats(tool).filter(Boolean)) {
      const message = `The tool "${name}" ${String(caveat)}.`
      report(job, { code: 'degraded', field, topic: 'tool adapted', message })
    }
  }
  return tools
}
