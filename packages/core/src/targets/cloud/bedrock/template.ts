// Puts the agent, its alias and its role into a stack, and writes it.
import { createHash } from 'node:crypto'
import { filled, isData, type Data } from '../../../model/data.ts'
import { withOverrides } from '../../format.ts'
import { addFile, degrade, type Job } from '../../job.ts'
import type { Format } from '../../platform.ts'
import { toYaml } from '../../syntax/yaml.ts'
import { deployGuide } from './deploy.ts'
import { allow, arn, attribute, parameter, ref, role, sub, type Stack } from './stack.ts'

export const FORMAT: Format = {
  strict: true,
  keys: {
    ...{ AgentName: 'text', Description: 'text', FoundationModel: 'text', Tags: 'map' },
    ...{ IdleSessionTTLInSeconds: 'number', AutoPrepare: 'flag', CustomerEncryptionKeyArn: 'any' },
    ...{ ActionGroups: 'list', KnowledgeBases: 'list', GuardrailConfiguration: 'map' },
    ...{ MemoryConfiguration: 'map', PromptOverrideConfiguration: 'map' },
    ...{ CustomOrchestration: 'map', OrchestrationType: ['DEFAULT', 'CUSTOM_ORCHESTRATION'] },
    ...{ AgentCollaboration: ['DISABLED', 'SUPERVISOR', 'SUPERVISOR_ROUTER'] },
    ...{ AgentCollaborators: 'list', AgentResourceRoleArn: 'any' },
    ...{ Parameters: 'map', Conditions: 'map', Resources: 'map', Outputs: 'map', Template: 'map' },
  },
}

export function newStack(model: string | undefined): Stack {
  const stack: Stack = { Parameters: {}, Conditions: {}, Resources: {}, Outputs: {}, grants: [] }
  parameter(stack, 'FoundationModel', 'The id of a model or of an inference profile', {
    Default: model,
  })
  // A profile's id is a model's behind a prefix, and it sends requests to other regions.
  const parts = { 'Fn::Split': ['.', ref('FoundationModel')] }
  const anyRegion = 'arn:${AWS::Partition}:bedrock:*::foundation-model/${Provider}.*'
  const profile = arn('bedrock', 'inference-profile/${FoundationModel}')
  const invoke = ['bedrock:InvokeModel', 'bedrock:InvokeModelWithResponseStream']
  stack.grants.push(
    allow(invoke, [
      sub('arn:${AWS::Partition}:bedrock:${AWS::Region}::foundation-model/${FoundationModel}'),
    ]),
    allow([...invoke, 'bedrock:GetInferenceProfile'], profile),
    {
      ...allow(invoke, { 'Fn::Sub': [anyRegion, { Provider: { 'Fn::Select': [1, parts] } }] }),
      Condition: { StringEquals: { 'bedrock:InferenceProfileArn': profile } },
    },
  )
  return stack
}

/** CloudFormation would put a secret in the place of `{{resolve:...}}`, in any text. */
export function inert<T>(job: Job, value: T): T {
  const text = JSON.stringify(value)
  if (!text.includes('{{resolve:')) return value
  const message = 'CloudFormation would expand "{{resolve:", so it is written "{{ resolve:".'
  degrade(job, [], 'dynamic references disarmed', message)
  return JSON.parse(text.replaceAll('{{resolve:', '{{ resolve:')) as T
}

export function templateOf(job: Job, stack: Stack, generated: Data): Data {
  const { Parameters, Conditions, Resources, Outputs, FoundationModel, ...overrides } =
    job.overrides
  if (FoundationModel) stack.Parameters.FoundationModel!.Default = FoundationModel
  const { grants, ...sections } = inert(job, stack)
  const defaults = {
    FoundationModel: ref('FoundationModel'),
    AgentResourceRoleArn: attribute('AgentRole', 'Arn'),
    AutoPrepare: true,
  }
  const Properties = withOverrides({ ...inert(job, generated), ...defaults }, overrides)
  // An alias moves to a new version of the agent only when the alias itself changes.
  const revision = createHash('sha256').update(JSON.stringify(Properties)).digest('hex')
  const template = {
    AWSTemplateFormatVersion: '2010-09-09',
    Description:
      Buffer.byteLength(job.extension.description) <= 1000
        ? inert(job, job.extension.description) || undefined
        : Properties.Description,
    Parameters: sections.Parameters,
    Conditions: filled(sections.Conditions),
    Resources: {
      Agent: { Type: 'AWS::Bedrock::Agent', Properties },
      Alias: {
        Type: 'AWS::Bedrock::AgentAlias',
        Properties: {
          AgentAliasName: 'live',
          AgentId: ref('Agent'),
          Description: sub(`Revision ${revision.slice(0, 12)} on \${FoundationModel}`),
        },
      },
      AgentRole: role('bedrock', grants, arn('bedrock', 'agent/*')),
      ...sections.Resources,
    },
    Outputs: {
      AgentId: { Value: ref('Agent') },
      AliasArn: { Value: attribute('Alias', 'AgentAliasArn') },
      ...sections.Outputs,
    },
  }
  const added = Object.entries({ Parameters, Conditions, Resources, Outputs })
  return withOverrides(template, Object.fromEntries(added.filter(([, each]) => isData(each))))
}

export function addTemplate(job: Job, name: string, template: Data) {
  const text = toYaml(template)
  addFile(job, `${name}/template.yaml`, text)
  addFile(job, `${name}/DEPLOY.md`, deployGuide(name, template, text))
}
