import {
  dataInJson,
  dataOf,
  defined,
  isData,
  mappingsIn,
  nonEmptyText,
  type Data,
} from '../../../model/data.ts'
import type { IrTool } from '../../../model/ir.ts'

const METHODS = ['get', 'put', 'post', 'delete', 'patch', 'head', 'options']
const BUILT_IN: Data = {
  'AMAZON.CodeInterpreter': 'code-interpreter',
  'AMAZON.UserInput': 'user-input',
}

function objectSchema(fields: { name: string; schema: Data; isRequired: boolean }[]) {
  if (fields.length === 0) return undefined
  const required = fields.filter(({ isRequired }) => isRequired).map(({ name }) => name)
  const properties = Object.fromEntries(fields.map(({ name, schema }) => [name, defined(schema)]))
  return { type: 'object', properties, ...(required.length > 0 && { required }) }
}

function functionTool({ Name, Description, Parameters }: Data): IrTool {
  const fields = Object.entries(dataOf(Parameters)).map(([name, facts]) => {
    const { Type, Description: told, Required } = dataOf(facts)
    const [, before, more] =
      /^(?=.*\}$)(?:(.*?) )?JSON Schema: (\{.*\})$/s.exec(nonEmptyText(told) ?? '') ?? []
    const schema = { type: Type, description: more ? before : told, ...dataInJson(more) }
    return { name, schema, isRequired: Required === true }
  })
  const name = nonEmptyText(Name) ?? 'function'
  const description = nonEmptyText(Description) ?? name
  return defined({ name, description, kind: 'function', parameters: objectSchema(fields) })
}

function operationTools(api: Data): IrTool[] {
  const server = nonEmptyText(mappingsIn(api.servers)[0]?.url)
  return Object.entries(dataOf(api.paths)).flatMap(([path, item]) =>
    METHODS.filter((method) => isData(dataOf(item)[method])).map((method) => {
      const operation = dataOf(dataOf(item)[method])
      const name = nonEmptyText(operation.operationId) ?? `${method}${path.replace(/\W+/g, '-')}`
      const { schema } = dataOf(dataOf(dataOf(operation.requestBody).content)['application/json'])
      const fields = mappingsIn(operation.parameters).map((each) => ({
        name: String(each.name),
        schema: { ...dataOf(each.schema), description: each.description },
        isRequired: each.required === true,
      }))
      return defined<IrTool>({
        name,
        description: nonEmptyText(operation.description) ?? nonEmptyText(operation.summary) ?? name,
        kind: 'openapi',
        endpoint: server && server.replace(/\/$/, '') + path,
        parameters: isData(schema) ? schema : objectSchema(fields),
      })
    }),
  )
}

export function toolsOf(groups: unknown): IrTool[] {
  return mappingsIn(groups).flatMap((group): IrTool[] => {
    if (group.ActionGroupState === 'DISABLED') return []
    const name = nonEmptyText(group.ActionGroupName) ?? 'actions'
    const description = nonEmptyText(group.Description) ?? name
    const builtIn = nonEmptyText(BUILT_IN[String(group.ParentActionGroupSignature)])
    if (builtIn) return [{ name: builtIn, description, kind: 'builtin' }]
    const tools = [
      ...mappingsIn(dataOf(group.FunctionSchema).Functions).map(functionTool),
      ...operationTools(dataInJson(dataOf(group.ApiSchema).Payload)),
    ]
    if (tools.length > 0) return tools
    return [{ name, description, kind: group.ApiSchema ? 'openapi' : 'function' }]
  })
}
