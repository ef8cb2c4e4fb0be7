import { defined, isData, type Data } from '../../../model/data.ts'
import type { IrTool } from '../../../model/ir.ts'
import { dataOf, jsonOf, listOf } from './values.ts'

const METHODS = ['get', 'put', 'post', 'delete', 'patch', 'head', 'options']
const BUILT_IN: Data = {
  'AMAZON.CodeInterpreter': 'code-interpreter',
  'AMAZON.UserInput': 'user-input',
}

const text = (value: unknown) => (typeof value === 'string' && value ? value : undefined)

function objectSchema(fields: { name: string; schema: Data; isRequired: boolean }[]) {
  if (fields.length === 0) return undefined
  const required = fields.filter(({ isRequired }) => isRequired).map(({ name }) => name)
  const properties = Object.fromEntries(fields.map(({ name, schema }) => [name, defined(schema)]))
  return { type: 'object', properties, ...(required.length > 0 && { required }) }
}

function functionTool({ Name, Description, Parameters }: Data): IrTool {
  const fields = Object.entries(dataOf(Parameters)).map(([name, facts]) => {
    const { Type, Description: told, Required } = dataOf(facts)
    const [, before, more] = /^(?:(.*?) )?JSON Schema: (\{.*\})$/s.exec(text(told) ?? '') ?? []
    const schema = { type: Type, description: more ? before : told, ...jsonOf(more) }
    return { name, schema, isRequired: Required === true }
  })
  const name = text(Name) ?? 'function'
  const description = text(Description) ?? name
  return defined({ name, description, kind: 'function', parameters: objectSchema(fields) })
}

function operationTools(api: Data): IrTool[] {
  const server = text(listOf(api.servers)[0]?.url)
  return Object.entries(dataOf(api.paths)).flatMap(([path, item]) =>
    METHODS.filter((method) => isData(dataOf(item)[method])).map((method) => {
      const operation = dataOf(dataOf(item)[method])
      const name = text(operation.operationId) ?? `${method}${path.replace(/\W+/g, '-')}`
      const { schema } = dataOf(dataOf(dataOf(operation.requestBody).content)['application/json'])
      const fields = listOf(operation.parameters).map((each) => ({
        name: String(each.name),
        schema: { ...dataOf(each.schema), description: each.description },
        isRequired: each.required === true,
      }))
      return defined<IrTool>({
        name,
        description: text(operation.description) ?? text(operation.summary) ?? name,
        kind: 'openapi',
        endpoint: server && server.replace(/\/$/, '') + path,
        parameters: isData(schema) ? schema : objectSchema(fields),
      })
    }),
  )
}

export function toolsOf(groups: unknown): IrTool[] {
  return listOf(groups).flatMap((group): IrTool[] => {
    if (group.ActionGroupState === 'DISABLED') return []
    const name = text(group.ActionGroupName) ?? 'actions'
    const description = text(group.Description) ?? name
    const builtIn = text(BUILT_IN[String(group.ParentActionGroupSignature)])
    if (builtIn) return [{ name: builtIn, description, kind: 'builtin' }]
    const tools = [
      ...listOf(dataOf(group.FunctionSchema).Functions).map(functionTool),
      ...operationTools(jsonOf(dataOf(group.ApiSchema).Payload)),
    ]
    if (tools.length > 0) return tools
    return [{ name, description, kind: group.ApiSchema ? 'openapi' : 'function' }]
  })
}
