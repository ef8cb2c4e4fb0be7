import fs from 'node:fs'

export const PLATFORM = `linux-${process.arch}`

export function parseJsonLines(text) {
  return text
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line))
}

export function toJsonLines(...values) {
  return values.map((value) => `${JSON.stringify(value)}\n`).join('')
}

/** The first group of every match, or the whole match of a pattern without one. */
export function matches(text, pattern) {
  return [...text.matchAll(pattern)].map((match) => match[1] ?? match[0])
}

/** All the text in a request, however it is nested. */
export function textOf(value) {
  if (!value || typeof value !== 'object') return String(value)
  return Object.values(value).map(textOf).join('\n')
}

export function filesIn(folder, ending) {
  if (!fs.existsSync(folder)) return []
  return fs.readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(ending))
}

/** A client that never got as far as answering must not pass for one that loaded nothing. */
export function required(answer, { code, stdout, stderr }) {
  if (answer) return answer
  throw new Error(`No usable answer (exit ${code}):\n${(stderr + stdout).slice(-2000)}`)
}

/** Splits `{ name, status }` records into the servers that connected and complaints. */
export function splitServers(servers) {
  const isUp = ({ status }) => /^connected$/i.test(status)
  return {
    names: servers.filter(isUp).map(({ name }) => name),
    errors: servers.filter((s) => !isUp(s)).map((s) => `MCP server ${s.name}: ${s.status}`),
  }
}

/** The same from a listing, by a pattern with `name` and `status` groups. */
export function serversIn(text, pattern) {
  return splitServers([...text.matchAll(pattern)].map((match) => match.groups))
}
