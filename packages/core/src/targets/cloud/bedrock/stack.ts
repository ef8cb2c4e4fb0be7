// The parts of a CloudFormation template, as they are gathered.
import type { Data, DataPath } from '../../../model/data.ts'
import { toKebabCase, withoutAccents } from '../../../model/names.ts'
import { report, type Job } from '../../job.ts'

export interface Stack {
  Parameters: Record<string, Data>
  Conditions: Data
  Resources: Data
  Outputs: Data
  /** What the agent's role may do. */
  grants: Data[]
}

export const ref = (name: string) => ({ Ref: name })
export const attribute = (resource: string, name: string) => ({ 'Fn::GetAtt': [resource, name] })
export const sub = (text: string) => ({ 'Fn::Sub': text })

export function arn(service: string, resource: string) {
  return sub(`arn:\${AWS::Partition}:${service}:\${AWS::Region}:\${AWS::AccountId}:${resource}`)
}

export function allow(Action: string[], Resource: unknown): Data {
  return { Effect: 'Allow', Action, Resource }
}

export function parameter(stack: Stack, id: string, Description: string, more: Data = {}) {
  stack.Parameters[id] = { Type: 'String', Description, ...more }
  return ref(id)
}

/** `source` narrows which of the account's resources the service may act for. */
export function role(service: string, Statement: Data[], source?: Data): Data {
  const Condition = source && {
    StringEquals: { 'aws:SourceAccount': ref('AWS::AccountId') },
    ArnLike: { 'aws:SourceArn': source },
  }
  const Principal = { Service: `${service}.amazonaws.com` }
  const policy = (statements: Data[]) => ({ Version: '2012-10-17', Statement: statements })
  return {
    Type: 'AWS::IAM::Role',
    Properties: {
      AssumeRolePolicyDocument: policy([
        { Effect: 'Allow', Principal, Action: 'sts:AssumeRole', Condition },
      ]),
      Policies: [{ PolicyName: 'access', PolicyDocument: policy(Statement) }],
    },
  }
}

/** Letters and digits with single separators, and none of the names in `used`, which it joins. */
export function bedrockName(text: string, used = new Set<string>()): string {
  const base =
    withoutAccents(text)
      .replace(/[^\w-]/g, '-')
      .replace(/([_-])[_-]+/g, '$1')
      .slice(0, 90)
      .replace(/^[_-]|[_-]$/g, '') || 'unnamed'
  let name = base
  for (let copy = 2; used.has(name); copy++) name = `${base}-${copy}`
  used.add(name)
  return name
}

/** A logical id that nothing in the stack has yet. */
export function logicalId(stack: Stack, name: string, suffix: string): string {
  const base = toKebabCase(name)
    .slice(0, 100)
    .replace(/(?:^|-)(.?)/g, (_, letter: string) => letter.toUpperCase())
  let id = base + suffix
  for (let copy = 2; id in stack.Parameters || id in stack.Resources; copy++)
    id = `${base}${copy}${suffix}`
  return id
}

export function shortened(job: Job, field: DataPath, text: string, max: number): string {
  const characters = Array.from(text)
  if (characters.length <= max) return text
  report(job, {
    code: 'degraded',
    field,
    topic: 'descriptions shortened',
    message: `AWS Bedrock allows ${max} characters here, so the text is shortened.`,
    severity: field[0] === 'description' ? 'info' : 'warning',
  })
  return `${characters.slice(0, max - 3).join('')}...`
}
