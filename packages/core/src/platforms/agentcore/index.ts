// Amazon Bedrock AgentCore: an agent becomes a CloudFormation template with one harness.
import { accessOf, reportPermissionMode } from '../../render/access.ts'
import { clip, cloudPlatform, promptFor } from '../../render/cloud.ts'
import { checkOverrides, modelFor, withOverrides } from '../../render/format.ts'
import { degrade, drop, take } from '../../render/job.ts'
import type { Data } from '../../types/document.ts'
import type { Format } from '../../types/format.ts'
import type { Platform } from '../../types/platform.ts'
import { dataOf, filled, mappingsIn, nonEmptyText } from '../../utils/data.ts'
import { addGuardrail, splitTopics } from '../aws/guardrail.ts'
import { addSchedules, type Invoker } from '../aws/schedules.ts'
import * as cfn from '../aws/stack.ts'
import { addTemplate, SECTIONS, splitOverrides, templateOf, type Guide } from '../aws/template.ts'
import { addGateway } from './gateway.ts'
import { actions, harnessName, newHarness, SERVICE, UNRESTRICTED, type Harness } from './harness.ts'
import { checkServers } from './servers.ts'
import { addSkills } from './skills.ts'
import { addTools, type HarnessJob } from './tools.ts'

/** The harness's properties, then its model's, then the template's sections. */
const FORMAT: Format = {
  strict: true,
  keys: {
    ...{ HarnessName: 'text', AllowedTools: 'list', Tools: 'list', Skills: 'list', Hooks: 'list' },
    ...{ MaxIterations: 'number', MaxTokens: 'number', TimeoutSeconds: 'number' },
    ...{ Memory: 'map', Truncation: 'map', AuthorizerConfiguration: 'map', Tags: 'list' },
    ...{ Environment: 'map', EnvironmentArtifact: 'map', EnvironmentVariables: 'map' },
    ...{ BedrockModelConfig: 'map', ...SECTIONS },
  },
}

const ARN = cfn.attribute('Harness', 'Arn')

const INVOKER: Invoker = {
  operation: 'InvokeHarness',
  grant: cfn.allow(actions('InvokeHarness', 'InvokeAgentRuntime'), ARN),
  variables: { HARNESS_ARN: ARN },
  code: `import os, uuid, boto3
from botocore.config import Config

def handler(event, context):
    name = event.get("session")
    session = uuid.uuid5(uuid.NAMESPACE_URL, name) if name else uuid.uuid4()
    config = Config(read_timeout=890, retries={"max_attempts": 0})
    reply = boto3.client("bedrock-agentcore", config=config).invoke_harness(
        harnessArn=os.environ["HARNESS_ARN"], runtimeSessionId=str(session),
        messages=[{"role": "user", "content": [{"text": event["message"]}]}])
    text, reason = "", None
    for part in reply["stream"]:
        text += part.get("contentBlockDelta", {}).get("delta", {}).get("text", "")
        reason = part.get("messageStop", {}).get("stopReason", reason)
    print(text)
    if reason != "end_turn":
        raise RuntimeError(f"The run ended with {reason}.")
`,
}

/** It matches no tool. What AWS makes of an empty list is not documented. */
const NO_TOOL = '@none'

/** The default memory also keeps facts across sessions. This one has no strategy, so it does not. */
function addMemory({ name, stack }: Harness): Data {
  stack.Resources.Memory = cfn.aws('BedrockAgentCore::Memory', {
    Name: name,
    EventExpiryDuration: 30,
  })
  const Arn = cfn.attribute('Memory', 'MemoryArn')
  const using = actions(
    'CreateEvent',
    'DeleteEvent',
    'GetEvent',
    'ListEvents',
    'RetrieveMemoryRecords',
  )
  stack.grants.push(cfn.allow(using, Arn))
  return { AgentCoreMemoryConfiguration: { Arn } }
}

function temperatureOf(job: HarnessJob): number | undefined {
  const temperature = take(job, 'temperature')
  if (temperature === undefined || (temperature >= 0 && temperature <= 2)) return temperature
  const message = `${job.target.title} takes a temperature from 0 to 2, so ${temperature} is left out.`
  drop(job, ['temperature'], 'temperature omitted', message)
  return undefined
}

// https://docs.aws.amazon.com/bedrock-agentcore/latest/devguide/harness-models.html
function modelOf(job: HarnessJob, { name, stack }: Harness, topics: string[]): Data {
  const { ModelId, ...overrides } = dataOf(job.overrides.BedrockModelConfig)
  // The role is granted the parameter's model, so the id goes there.
  if (ModelId) stack.Parameters.FoundationModel!.Default = ModelId
  const guardrail = addGuardrail(job, stack, cfn.bedrockName(`harness-${name}`), topics)
  const guardrailConfig = guardrail && {
    guardrailIdentifier: guardrail.GuardrailIdentifier,
    guardrailVersion: guardrail.GuardrailVersion,
  }
  const generated = {
    ModelId: cfn.ref('FoundationModel'),
    Temperature: temperatureOf(job),
    AdditionalParams: guardrailConfig && { guardrailConfig },
  }
  return { BedrockModelConfig: withOverrides(generated, overrides) }
}

function nameOf(job: HarnessJob, folder: string): string {
  const own = nonEmptyText(job.overrides.HarnessName)
  if (own === undefined) return harnessName(folder)
  if (/^[a-zA-Z](?:_?[a-zA-Z\d])*$/.test(own) && own.length <= 40) return own
  const message =
    'Give a name of up to 40 letters, digits and single underscores, starting with a letter. This one is left out.'
  drop(job, ['overrides', 'agentcore', 'HarnessName'], 'overrides not accepted', message)
  return harnessName(folder)
}

function reportUnsetVariables(job: HarnessJob) {
  const set = dataOf(job.overrides.EnvironmentVariables)
  const unset = job.definition.requiredEnv?.filter((name) => !Object.hasOwn(set, name)) ?? []
  if (unset.length === 0) return
  const message = `Nothing sets ${unset.join(', ')} in ${job.target.title}. Use overrides.agentcore.EnvironmentVariables, with a reference to Secrets Manager for a secret.`
  degrade(job, ['requiredEnv'], 'variables not set', message)
}

function guideFor(folder: string, { stack, tools, providers }: Harness): Guide {
  const upload = ['aws s3 sync skills "s3://$(output SkillBucket)" --delete']
  const lead =
    'Then upload the skills, and again whenever they change. A session fails without them:'
  return {
    stackName: `harness-${folder}`,
    before: [
      providers.size > 0 &&
        'First store each credential in AgentCore Identity, as with `aws bedrock-agentcore-control create-api-key-credential-provider`. The template takes only its name.',
      'Run this in this folder, in a region that has the AgentCore harness.',
    ],
    after: stack.Outputs.SkillBucket ? { lead, commands: upload } : undefined,
    closing: [
      'Call `InvokeHarness` with the output `HarnessArn`. A caller can replace the prompt, tools and skills for its own call, so grant that only to code that you trust.',
      tools.some(({ Type }) => Type === 'inline_function') &&
        'A call of a function tool ends the stream with `tool_use`. Run it, and send the result in the same session. A scheduled run cannot, and fails.',
    ],
  }
}

function emitAgent(job: HarnessJob, folder: string) {
  checkOverrides(job, FORMAT)
  const { BedrockModelConfig, HarnessName, Tools, Skills, ...overrides } = splitOverrides(
    job.overrides,
  ).properties
  const stack = cfn.newStack(modelFor(job))
  const harness = newHarness(nameOf(job, folder), stack, accessOf(job) ?? UNRESTRICTED)
  reportPermissionMode(job)
  reportUnsetVariables(job)
  const skills = addSkills(job, harness, folder, addTools(job, harness))
  addGateway(harness)
  addSchedules(job, stack, INVOKER)
  const { denied, stated } = splitTopics(job)
  const Model = modelOf(job, harness, denied)
  const MaxIterations = take(job, 'maxTurns')
  const summary = clip(take(job, 'description'), 200, '...')
  const constraints = { ...job.definition.constraints, topic_restrictions: stated }
  const Text = promptFor({ ...job, definition: { ...job.definition, constraints } })

  // The user's tools and skills are added to ours.
  const added = mappingsIn(Tools).flatMap(({ Name }) =>
    typeof Name === 'string' ? [`@${Name}`] : [],
  )
  const literal = cfn.escapeReferences(job, { summary, Text, tools: harness.tools })
  const generated = {
    HarnessName: harness.name,
    ExecutionRoleArn: cfn.attribute('HarnessRole', 'Arn'),
    Model,
    SystemPrompt: [{ Text: literal.Text }],
    Tools: filled([...literal.tools, ...mappingsIn(Tools)]),
    Skills: filled([...(skills ?? []), ...mappingsIn(Skills)]),
    AllowedTools: filled([...cfn.escapeReferences(job, harness.allowed), ...added]) ?? [NO_TOOL],
    Memory: overrides.Memory === undefined ? addMemory(harness) : undefined,
    MaxIterations,
  }
  const template = templateOf(job, stack, {
    summary: literal.summary,
    Resources: {
      Harness: cfn.aws('BedrockAgentCore::Harness', withOverrides(generated, overrides)),
      HarnessRole: cfn.role(SERVICE, stack.grants, '*'),
    },
    Outputs: { HarnessArn: { Value: ARN } },
  })
  addTemplate(job, folder, template, guideFor(folder, harness))
}

/**
 * A CloudFormation template for each agent, with one Amazon Bedrock AgentCore harness.
 *
 * @evidence `@aws/cloudformation-validate` checks every resource, and cfn-lint all but the harness
 *   and the gateway's connectors. Nothing was deployed, so it is not shown that the role suffices
 *   or that `AllowedTools` holds.
 * @setup Follow the `DEPLOY.md` beside each `template.yaml`. The model is the parameter
 *   `FoundationModel`, whose default comes from the option `models.agentcore`.
 * @setup Store each key or OAuth client in AgentCore Identity, and pass its provider's name as a
 *   parameter: `ApiTokenProvider` for `${API_TOKEN}` in a header, or `OrdersProvider` for the
 *   `auth` of a tool `orders`. OAuth uses the client credentials grant. A secret that is written
 *   out in a header is left out, and needs a provider for the whole header.
 * @setup Schedules are off until you pass `ScheduleState=ENABLED` or set the option `automations`.
 *   Their Lambda function needs a runtime whose `boto3` has `invoke_harness`.
 * @note `Bash` becomes `shell`, `Read` and `Write` become `file_operations`, and `WebFetch` becomes
 *   the managed browser. `WebSearch` and `openapi` tools go through the stack's gateway. A
 *   `function` tool's calls are returned to your application.
 * @note `AllowedTools` is always written, because a harness without it has every tool. An agent
 *   without a tool list gets `shell`, `file_operations`, and the HTTP MCP servers of its own
 *   package and of no package. One from the IR or another cloud service gets the first two only if
 *   it needs them.
 * @note Skills are fetched from the stack's bucket. Other files and local knowledge form one more
 *   skill, `agent-files`, but text with `load_mode: always` joins the prompt.
 * @note Vector stores, databases and `s3://` knowledge become a search tool on a managed Bedrock
 *   knowledge base of yours.
 * @note Topic restrictions become a guardrail of up to 30 topics. Cron triggers become EventBridge
 *   schedules that log the answer.
 * @note The stack's memory keeps a session's messages for 30 days, and extracts nothing for other
 *   sessions.
 * @note The role may call the model, pull AWS's image, write logs, traces and metrics, and use that
 *   memory. Each tool, credential, guardrail and bucket adds its own actions.
 * @limit A caller of `InvokeHarness` can replace the prompt, tools and skills for that call.
 * @limit `file_operations` also creates and edits files, so a read-only agent does not get it. The
 *   browser can also click and submit. Not every region has web search.
 * @limit A pattern such as `Bash(git *)`, or the denial of one tool of an allowed server, is only
 *   stated in the prompt, with a warning.
 * @limit Local and SSE servers, servers with `oauth` settings, teams, other triggers and delivery
 *   channels are reported and left out.
 * @limit A variable in a server's URL becomes a parameter. Whoever may read the harness can see
 *   that URL.
 * @limit A template may have at most 1 MB. A literal `{{resolve:` is written as `{{ resolve:`.
 * @sources A harness template is not read as a source.
 * @overrides `overrides.agentcore` takes the harness's properties, with `BedrockModelConfig` in
 *   place of `Model`, and entries for `Parameters`, `Conditions`, `Resources` and `Outputs`.
 *   `Tools` and `Skills` are added to the generated ones, and `AllowedTools` replaces them.
 * @overrides Overrides are not escaped, and add nothing to the role. If one needs access, as a VPC
 *   does, add an `AWS::IAM::Policy` for `HarnessRole` under `Resources`.
 */
export const agentcore: Platform<'agentcore'> = cloudPlatform({
  id: 'agentcore',
  title: 'Bedrock AgentCore',
  verified: 'schema',
  notice:
    'An AgentCore harness runs its tools without asking, in a machine of its own that has the network and the role, but not your project. An agent with no tool limit gets a shell there.',
  emitAgent,
  checkServers,
})
