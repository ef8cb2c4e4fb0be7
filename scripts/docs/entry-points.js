// The plugin's entry points, with the releases of each host that package.json allows.
import fs from 'node:fs'
import { code } from './markdown.js'

function entryPoints() {
  const { exports, peerDependencies } = JSON.parse(fs.readFileSync('package.json', 'utf8'))
  const hosts = Object.keys(exports)
    .filter((entry) => exports[entry].types?.includes('/unplugin/'))
    .map((entry) => entry.slice('./'.length))
  const rows = hosts.map((host) => {
    const peer = Object.keys(peerDependencies).find((name) => name.includes(host))
    return [`agentmill/${host}`, peer, peerDependencies[peer]].map(code)
  })
  return { headings: ['Import', 'Host', 'Versions'], rows }
}

export const regions = { 'entry-points': entryPoints }
