// The tables of what the real clients did in the tests of test/clients.
import fs from 'node:fs'
import { CLIENTS } from '../../test/clients/recipes/index.js'

/** What the real clients did, with a column for each one that has a file in `folder`. */
function recordedTable(heading, folder) {
  const clients = Object.keys(CLIENTS)
    .filter((name) => fs.existsSync(`${folder}/${name}.json`))
    .map((name) => ({ name, ...JSON.parse(fs.readFileSync(`${folder}/${name}.json`, 'utf8')) }))
  return {
    headings: [
      heading,
      ...clients.map(({ name, version }) => `\`${CLIENTS[name].target}\` ${version}`),
    ],
    rows: Object.keys(clients[0].outcomes).map((name) => [
      name,
      ...clients.map(({ outcomes }) => outcomes[name]),
    ]),
  }
}

export const regions = {
  enforcement: () => recordedTable('Protection', 'test/clients/results'),
  policy: () => recordedTable('Attempt', 'test/clients/results/permissions'),
}
