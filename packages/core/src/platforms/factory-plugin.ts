// Droid's plugins. https://docs.factory.ai/harness/plugins
import { PLUGIN_ROOT } from '../kinds/mcp-server/connection.ts'
import { claudeStyleEntry, inSettings } from '../render/hooks/format.ts'
import { warnerFor } from '../render/mcp/variables.ts'
import { claudeStyleSource, MANIFEST_KEYS, namesPluginRoot } from '../render/plugins/format.ts'
import type { HookFormat } from '../types/hooks.ts'
import type { McpFormat } from '../types/mcp.ts'
import type { PluginFormat } from '../types/plugin.ts'
import { mapTexts } from '../utils/data.ts'
import { nameOf } from '../utils/paths.ts'

const ROOT = '${DROID_PLUGIN_ROOT}'

/** Stands for the plugin's folder until the starter has found it. Droid would expand a variable. */
const FOLDER = '{pluginRoot}'

/**
 * Droid 0.225.2 tells a server nothing of its plugin. This looks among the installed plugins for the
 * one whose mcp.json has these very arguments, and starts the server with that folder filled in.
 */
const STARTER = [
  'const given=process.argv.slice(1),read=(...p)=>JSON.parse(fs.readFileSync(path.join(...p)))',
  "const dir=path.join(process.env.FACTORY_HOME_OVERRIDE||os.homedir(),'.factory/plugins/installed_plugins')",
  'const isOurs=s=>util.isDeepStrictEqual(s.args?.slice(2),given)',
  "const installed=(fs.existsSync(dir)?fs.readdirSync(dir):[]).flatMap(f=>{try{const{pluginId,entry}=read(dir,f);return pluginId.startsWith(given[0]+'@')&&Object.values(read(entry.installPath,'mcp.json').mcpServers).some(isOurs)?entry:[]}catch{return[]}})",
  'const root=installed.sort((a,b)=>a.lastUpdated<b.lastUpdated?1:-1)[0]?.installPath',
  "if(!root){console.error('The plugin '+given[0]+' is not listed in '+dir+'. Install it again.');process.exit(1)}",
  `const fill=t=>t.split('${FOLDER}').join(root),[command,...args]=given.slice(1).map(fill)`,
  'const env=Object.fromEntries(Object.entries(process.env).map(([k,v])=>[k,fill(v)]))',
  "const server=child_process.spawn(command,args,{env,stdio:'inherit'}).on('exit',c=>process.exit(c??1))",
  "for(const s of['SIGINT','SIGTERM'])process.on(s,()=>server.kill(s))",
].join(';')

const throughStarter: McpFormat['finish'] = (translation, server) => {
  if (!server.command || !namesPluginRoot(server)) return server
  const problem =
    "cannot name its folder to a server, so a Node.js script looks it up in Droid's list of installed plugins."
  warnerFor(translation)([], 'server started through Node.js', problem, 'info')
  const id = nameOf(translation.job.destination.dir)
  const {
    command = '',
    args = [],
    ...rest
  } = mapTexts(server, (text) => text.replaceAll(PLUGIN_ROOT, FOLDER))
  return { ...rest, command: 'node', args: ['-e', STARTER, id, command, ...args] }
}

/**
 * Plugins for Factory Droid, with a marketplace that lists them.
 *
 * @setup Users run `droid plugin marketplace add <repository>`, then
 *   `droid plugin install <id>@<name>`, where the name is that of the repository's folder.
 * @limit Droid cannot fill in the plugin's folder for a server that ships with it. Such a server
 *   starts through a Node.js script that finds the plugin in
 *   `~/.factory/plugins/installed_plugins`, which is not a documented interface. The script was
 *   tested with Droid 0.225.2.
 */
export function factoryPlugin(mcp: McpFormat, hooks: HookFormat): PluginFormat<'factory-plugin'> {
  return {
    id: 'factory-plugin',
    title: 'A Droid plugin',
    verified: 'run',
    folder: 'plugins',
    manifest: { path: '.factory-plugin/plugin.json', keys: MANIFEST_KEYS },
    marketplace: {
      path: '.factory-plugin/marketplace.json',
      keys: ['owner', 'description'],
      entryKeys: ['description', 'category', 'homepage', 'tags'],
      source: claudeStyleSource,
    },
    root: {
      // In Droid 0.225.2 the environment's variable of this name holds an error, not the folder.
      inHooks: ROOT,
      inBodies: ROOT,
    },
    projectVariable: 'FACTORY_PROJECT_DIR',
    // It takes Claude Code's layout too.
    alsoLoads: ['agents/**/*.md', '.mcp.json'],
    formats: {
      mcp: { ...mcp, finish: throughStarter },
      hooks: {
        ...hooks,
        at: { plugin: { write: 'hooks/hooks.json' } },
        register: inSettings({ entry: claudeStyleEntry }),
      },
    },
  }
}
