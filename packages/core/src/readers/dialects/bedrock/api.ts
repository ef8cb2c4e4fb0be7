// The JSON of Bedrock's API, in the shape of a template.
import { dataOf, defined, isData, mappingsIn, type Data } from '../../../model/data.ts'
import { capitalized } from './values.ts'

/** What the service says about one deployment. A new stack gets its own. */
const STATE =
  /^(?:(?:Agent|ActionGroup|Guardrail)(?:Id|Arn|AliasId|Status|Version)|Status|Version|ClientToken|FailureReasons|RecommendedActions|\w+edAt)$/
const MODELLED = ['AgentName', 'Instruction', 'Description', 'FoundationModel', 'KnowledgeBases']
const REFUSAL = 'Sorry, I cannot help with that.'

function properties(value: unknown): Data {
  const entries = Object.entries(dataOf(capitalized(value)))
  return Object.fromEntries(entries.filter(([key]) => !STATE.test(key)))
}

export function fromApi(data: Data, api: unknown, guardrail: unknown) {
  const { agent: wrapped, ...outer } = data
  const agent = properties(isData(wrapped) ? { ...outer, ...wrapped } : data)
  const groups = mappingsIn(agent.ActionGroups).map(properties)
  if (isData(api)) {
    groups.push({
      ActionGroupName: 'api',
      ActionGroupExecutor: { CustomControl: 'RETURN_CONTROL' },
      ApiSchema: { Payload: JSON.stringify(api) },
    })
  }
  if (groups.length > 0) agent.ActionGroups = groups
  const Resources = isData(guardrail)
    ? {
        Guardrail: {
          Type: 'AWS::Bedrock::Guardrail',
          Properties: {
            BlockedInputMessaging: REFUSAL,
            BlockedOutputsMessaging: REFUSAL,
            ...properties(guardrail),
          },
        },
      }
    : undefined
  const rest = Object.entries(agent).filter(([key]) => !MODELLED.includes(key))
  const overrides = defined({ ...Object.fromEntries(rest), Resources })
  return { agent, template: { Resources } as Data, overrides: overrides as Data, at: [] }
}
