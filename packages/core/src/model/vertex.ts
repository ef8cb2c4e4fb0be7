// Dialogflow CX and Cloud Scheduler resources. The reader keeps what differs from these.
import { defined, type Data } from './data.ts'
import type { IrAuth, IrTool } from './ir.ts'

/** A value that only the user knows. The deploy commands fill it in from the environment. */
export function parameter(name: string): string {
  return `@@${name.toUpperCase().replace(/\W+/g, '_').replace(/^\d/, '_$&')}@@`
}

const PLACE = 'projects/@@PROJECT@@/locations/@@LOCATION@@'

export const KNOWLEDGE_FOLDER = 'knowledge'
export const FILES_STORE = `${PLACE}/collections/default_collection/dataStores/@@DATA_STORE@@`

export function agentResource(displayName: string, description: string, language = 'en'): Data {
  return {
    displayName,
    description,
    defaultLanguageCode: language,
    timeZone: 'Etc/UTC',
    // The only start playbook that the API allows; it is created with the agent.
    startPlaybook: 'projects/-/locations/-/agents/-/playbooks/00000000-0000-0000-0000-000000000000',
  }
}

export function toolStep(name: string): Data {
  return { text: `Use \${TOOL: ${name}} when its description fits the request.` }
}

function authentication(tool: string, auth: IrAuth | undefined): Data | undefined {
  const secret = parameter(`${auth?.env_var ?? tool}_SECRET_VERSION`)
  switch (auth?.type) {
    case 'bearer':
      return { bearerTokenConfig: { secretVersionForToken: secret } }
    case 'api_key': {
      const keyName = parameter(`${tool}_KEY_HEADER`)
      return {
        apiKeyConfig: { keyName, secretVersionForApiKey: secret, requestLocation: 'HEADER' },
      }
    }
    case 'oauth2':
      return {
        oauthConfig: defined({
          oauthGrantType: 'CLIENT_CREDENTIAL',
          clientId: parameter(`${tool}_CLIENT_ID`),
          secretVersionForClientSecret: secret,
          tokenEndpoint: parameter(`${tool}_TOKEN_ENDPOINT`),
          scopes: auth.scopes,
        }),
      }
    default:
      return undefined
  }
}

function openApiText({ name, description, endpoint = '', parameters }: IrTool): string {
  const [, url = parameter(`${name}_SERVER`), path] =
    /^(https?:\/\/[^/?#]+)([^?#]*)/.exec(endpoint) ?? []
  const inPath = [...(path ?? '').matchAll(/\{([^{}]+)\}/g)].map(([, key]) => ({
    name: key,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }))
  const post = {
    operationId: name,
    description,
    parameters: inPath.length > 0 ? inPath : undefined,
    requestBody: parameters && { content: { 'application/json': { schema: parameters } } },
    responses: { 200: { description: 'The result.' } },
  }
  return JSON.stringify({
    openapi: '3.0.0',
    info: { title: name, version: '1.0.0' },
    servers: [{ url }],
    paths: { [path || '/']: { post } },
  })
}

export function toolResource(tool: IrTool): Data {
  const head = { displayName: tool.name, description: tool.description || tool.name }
  if (tool.kind !== 'openapi')
    return { ...head, functionSpec: defined({ inputSchema: tool.parameters }) }
  const spec = {
    textSchema: openApiText(tool),
    authentication: authentication(tool.name, tool.auth),
  }
  return { ...head, openApiSpec: defined(spec) }
}

export function storeResource(
  displayName: string,
  description: string | undefined,
  dataStore: string,
): Data {
  return {
    displayName,
    description: description || `Searches ${displayName}.`,
    dataStoreSpec: {
      dataStoreConnections: [{ dataStoreType: 'UNSTRUCTURED', dataStore }],
      fallbackPrompt: {},
    },
  }
}

export function jobResource(
  agent: string,
  id: string,
  schedule: string,
  text: string,
  languageCode = 'en',
): Data {
  const request = { queryInput: { text: { text }, languageCode } }
  return {
    name: `projects/@@PROJECT@@/locations/@@SCHEDULER_LOCATION@@/jobs/${agent}-${id}`,
    schedule,
    timeZone: 'Etc/UTC',
    httpTarget: {
      uri: `https://@@DIALOGFLOW_HOST@@/v3/@@AGENT@@/sessions/${id.slice(0, 36)}:detectIntent`,
      httpMethod: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: Buffer.from(JSON.stringify(request)).toString('base64'),
      oauthToken: { serviceAccountEmail: '@@SERVICE_ACCOUNT@@' },
    },
  }
}
