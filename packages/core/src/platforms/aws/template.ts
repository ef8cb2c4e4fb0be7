// Writes a stack as a template, with the guide to deploying it.
import { deployGuide } from '../../render/cloud.ts'
import { withOverrides } from '../../render/format.ts'
import { addFile, reportLimit } from '../../render/job.ts'
import { bullets, code, fenced, oneLine } from '../../render/markdown.ts'
import { toYaml } from '../../render/serialize.ts'
import type { Data } from '../../types/document.ts'
import type { Job } from '../../types/job.ts'
import { dataOf, filled, isData, pickKeys } from '../../utils/data.ts'
import { shellLine, shellWord } from '../../utils/shell.ts'
import { withThousands } from '../../utils/text.ts'
import { escapeReferences, type Stack } from './stack.ts'

/** The overrides that add to the template. All others are properties of the agent's resource. */
export const SECTIONS = {
  Parameters: 'map',
  Conditions: 'map',
  Resources: 'map',
  Outputs: 'map',
} as const

export function splitOverrides(overrides: Data) {
  const only = (isSection: boolean) => pickKeys(overrides, (key) => key in SECTIONS === isSection)
  return { sections: only(true), properties: only(false) }
}

/** The part of a template that is about the agent itself. Its texts are escaped already. */
interface Main {
  /** Stands in for a description that is too long for a template. */
  summary: unknown
  Resources: Data
  Outputs: Data
}

export function templateOf(job: Job, stack: Stack, { summary, Resources, Outputs }: Main): Data {
  const { description } = job.definition
  const rest = escapeReferences(job, stack)
  const template = {
    AWSTemplateFormatVersion: '2010-09-09',
    Description:
      Buffer.byteLength(description) <= 1000
        ? escapeReferences(job, description) || undefined
        : summary,
    Parameters: rest.Parameters,
    Conditions: filled(rest.Conditions),
    Resources: { ...Resources, ...rest.Resources },
    Outputs: { ...Outputs, ...rest.Outputs },
  }
  const added = Object.entries(splitOverrides(job.overrides).sections)
  return withOverrides(template, Object.fromEntries(added.filter(([, each]) => isData(each))))
}

/** CloudFormation takes a larger template only from S3. */
const MAX_INLINE_BYTES = 51_200
const MAX_BYTES = 1_000_000

export interface Guide {
  stackName: string
  before: (string | false)[]
  /** Shell commands for after the deployment, which may call `output NAME`. */
  after?: { lead: string; commands: string[] }
  closing?: (string | false)[]
}

function deploySteps(template: Data, size: number, guide: Guide) {
  const { stackName, before, after, closing = [] } = guide
  const parameters = Object.entries(dataOf(template.Parameters))
  const needed = parameters.filter(([, facts]) => dataOf(facts).Default === undefined)
  const stack = shellWord(stackName.slice(0, 128))
  const deploy = [
    `aws cloudformation deploy --template-file template.yaml --stack-name ${stack}`,
    '--capabilities CAPABILITY_IAM',
    size > MAX_INLINE_BYTES && "--s3-bucket '<bucket>'",
    needed.length > 0 &&
      `--parameter-overrides ${shellLine(needed.map(([id]) => `${id}=<value>`))}`,
  ]
  const output = `output() { aws cloudformation describe-stacks --stack-name ${stack} --output text --query "Stacks[0].Outputs[?OutputKey=='$1'].OutputValue"; }`
  const described = parameters.map(([id, facts]) => {
    const { Description, Default } = dataOf(facts)
    const fallback = Default === undefined ? 'required' : `default ${code(JSON.stringify(Default))}`
    return `${code(id)} (${fallback})${typeof Description === 'string' ? `: ${oneLine(Description)}` : ''}`
  })
  return [
    ...before,
    fenced(deploy.filter(Boolean).join(' \\\n  '), 'sh'),
    bullets(described),
    ...(after ? [after.lead, fenced([output, ...after.commands].join('\n'), 'sh')] : []),
    ...closing,
  ]
}

export function addTemplate(job: Job, name: string, template: Data, guide: Guide) {
  const text = toYaml(template)
  const size = Buffer.byteLength(text)
  if (size > MAX_BYTES) {
    const message = `The template has ${withThousands(size)} bytes, and CloudFormation takes ${withThousands(MAX_BYTES)}. Shorten the prompt, or move text into files.`
    reportLimit(job, ['body', 0], 'template too large', message, 'error')
  }
  const steps = deploySteps(template, size, guide)
  addFile(job, `${name}/template.yaml`, text)
  addFile(job, `${name}/DEPLOY.md`, deployGuide(name, job.target.title, steps))
}
