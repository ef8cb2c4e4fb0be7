import { dataOf, isData, type Data } from '../../../model/data.ts'

/** From the API's spelling to CloudFormation's. The keys of `parameters` are the user's own. */
export function capitalized(value: unknown, keepsKeys = false): unknown {
  if (Array.isArray(value)) return value.map((item) => capitalized(item))
  if (!isData(value)) return value
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      keepsKeys ? key : key.charAt(0).toUpperCase() + key.slice(1),
      capitalized(item, !keepsKeys && (key === 'parameters' || key === 'tags')),
    ]),
  )
}

/** A value as text, with parameters at their defaults. `undefined` where only a stack knows it. */
export function textIn(template: Data, value: unknown): string | undefined {
  if (typeof value === 'string') return value
  const { Ref, 'Fn::Sub': pattern, 'Fn::Join': join } = dataOf(value)
  if (typeof Ref === 'string') {
    const { Default } = dataOf(dataOf(template.Parameters)[Ref])
    return typeof Default === 'string' || typeof Default === 'number' ? String(Default) : undefined
  }
  if (Array.isArray(join) && Array.isArray(join[1])) {
    const parts = join[1].map((part) => textIn(template, part))
    return parts.includes(undefined) ? undefined : parts.join(String(join[0]))
  }
  const [text, variables] = Array.isArray(pattern) ? (pattern as unknown[]) : [pattern]
  if (typeof text !== 'string') return undefined
  return text.replace(/\$\{(!?)([^${}]*)\}/g, (whole, isLiteral: string, name: string) =>
    isLiteral
      ? `\${${name}}`
      : (textIn(template, dataOf(variables)[name] ?? { Ref: name }) ?? whole),
  )
}

/** The properties of each resource of a type, by logical id. */
export function resourcesOf(template: Data, type: string): [string, Data][] {
  return Object.entries(dataOf(template.Resources))
    .filter(([, resource]) => dataOf(resource).Type === `AWS::${type}`)
    .map(([id, resource]) => [id, dataOf(dataOf(resource).Properties)])
}
