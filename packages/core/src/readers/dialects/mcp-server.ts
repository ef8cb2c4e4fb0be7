// One server in mcp/<id>.yaml, or several in the shape of a Claude plugin's .mcp.json.
import { posix } from 'node:path'
import { dataOf, defined, filled, isData, type Data, type DataPath } from '../../model/data.ts'
import type { Document, Finding } from '../../model/document.ts'
import type { Connection, McpServer } from '../../model/extension.ts'
import { PLUGIN_SERVERS, serverHome } from '../../model/mcp.ts'
import { toKebabCase } from '../../model/names.ts'
import { isCalled, nameOf, parentOf } from '../../model/paths.ts'
import {
  firstLine,
  onlyFaults,
  type Attachment,
  type Placement,
  type Source,
} from '../../model/source.ts'
import { define, inSpelling, isMarkdown, peek } from '../definition.ts'
import { COMMON } from '../fields/common.ts'
import { CONNECTION, connectionOf } from '../fields/connection.ts'
import { pathList } from '../fields/paths.ts'
import { readFields } from '../fields/table.ts'
import { originOf } from '../origin.ts'
import type { Reader } from '../reader.ts'
import { importsOf } from '../script-imports.ts'
import { scriptsOf, withMissingScripts, withPortablePaths } from '../server-files.ts'

const SERVER = { ...COMMON, ...CONNECTION, alongside: { type: pathList, key: 'files' } }

function readOne(document: Document, placement: Placement): Source {
  const { values, ...fields } = readFields(document, SERVER)
  const { alongside = [], ...own } = values
  const connection = withPortablePaths(connectionOf(own, fields.header, firstLine(document)))
  const source = define(document, placement, fields, {
    ...own,
    ...connection,
    description: own.description ?? '',
    kind: 'mcp-server',
  })
  const listed = alongside.map((file, index): Attachment => {
    const path = posix.join(serverHome(document.path), file)
    return { paths: [path], as: path, field: ['alongside', index], imports: importsOf }
  })
  const attachments = [...scriptsOf(connection, document.path), ...listed]
  return withMissingScripts({ ...source, attachments }, [[[], connection]])
}

/** The document as if it held only the mapping at `path`. */
function narrowed(document: Document, path: DataPath, data: Data): Document {
  const block = document.block!
  return { ...document, block: { ...block, data, locate: (at) => block.locate([...path, ...at]) } }
}

function readSeveral(document: Document, placement: Placement): Source {
  const data = dataOf(document.block?.data)
  const { mcpServers, ...others } = data
  delete others.$schema
  const at = isData(mcpServers) ? ['mcpServers'] : []
  const written = isData(mcpServers) ? mcpServers : mcpServers ? data : others
  const faults: Finding[] = []
  const servers = Object.entries(written).flatMap(([name, entry]): [string, Connection][] => {
    const range = document.block?.locate([...at, name])?.key ?? firstLine(document)
    if (!isData(entry)) {
      faults.push({ range, message: `"${name}" must be a mapping with a "command" or a "url".` })
      return []
    }
    const { values, rest, header } = readFields(
      narrowed(document, [...at, name], entry),
      CONNECTION,
    )
    const connection = withPortablePaths(connectionOf(values, header, range))
    faults.push(...header.faults)
    return [[name, defined({ ...connection, claudeOptions: filled(rest) })]]
  })
  const isPlugins = isCalled(document.path, PLUGIN_SERVERS)
  const extension = defined<McpServer>({
    kind: 'mcp-server',
    id: toKebabCase(isPlugins ? `${nameOf(parentOf(document.path))}-servers` : placement.name),
    description: '',
    body: '',
    platform: 'claude',
    servers: Object.fromEntries(servers),
    native: at.length > 0 ? filled(others) : undefined,
    origin: originOf(document, { servers: at }),
  })
  const header = onlyFaults(faults)
  const attachments = servers.flatMap(([, server]) => scriptsOf(server, document.path))
  return withMissingScripts(
    { document, placement, extension, header, attachments },
    servers.map(([name, server]) => [['servers', name], server]),
  )
}

function holdsSeveral(document: Document): boolean {
  return isCalled(document.path, PLUGIN_SERVERS) || peek(document, 'mcpServers') !== undefined
}

/** A folder called `mcp` may just as well hold a server's own code and its package.json. */
function looksLikeServer(document: Document): boolean {
  if (document.block?.data === undefined) return /\b(?:command|url)["']?\s*:/i.test(document.text)
  const has = (key: string) => peek(document, key) !== undefined
  const isBare = has('description') && Object.keys(document.block.data as Data).length === 1
  return isBare || ['command', 'url', 'args', 'headers', 'transport'].some(has)
}

export const mcpServer: Reader = {
  kinds: ['mcp-server'],
  recognizes: (document, { declared }) =>
    !isMarkdown(document) &&
    document.path !== PLUGIN_SERVERS &&
    (declared || holdsSeveral(document) || looksLikeServer(document)),
  read: (document, placement) =>
    holdsSeveral(document)
      ? readSeveral(inSpelling(document, ['mcpServers']), placement)
      : readOne(document, placement),
}
