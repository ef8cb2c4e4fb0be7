// The plugin: unplugin's universal hooks compile the sources and serve `virtual:agentmill`.
//
// Each host starts the write from a hook of its own, because the universal `writeBundle` cannot be
// ordered last and also runs after a failed build in esbuild and webpack. The core does the writing:
// depending on the host, `emitFile` minifies, renames or drops files, and it loses their mode.
import type { UnpluginFactory } from 'unplugin'
import { esbuildHost } from './hosts/esbuild.ts'
import { NAME, PLACEHOLDER_ID, resolved, VIRTUAL_ID, type Host } from './hosts/host.ts'
import { rolldownHost } from './hosts/rolldown.ts'
import { rollupHost } from './hosts/rollup.ts'
import { viteHost } from './hosts/vite.ts'
import { webpackHost } from './hosts/webpack.ts'
import type { PluginOptions } from './options.ts'
import { createSession, type Session } from './session.ts'

const HOSTS: Record<string, (session: Session, options?: PluginOptions) => Host> = {
  vite: viteHost,
  rollup: rollupHost,
  rolldown: rolldownHost,
  webpack: webpackHost,
  rspack: webpackHost,
  esbuild: esbuildHost,
}

/** A string in a filter would be read as a glob that starts at the working folder. */
const exactly = (...ids: string[]) => new RegExp(`^(?:${ids.join('|').replaceAll('.', '\\.')})$`)

export const factory: UnpluginFactory<PluginOptions | undefined, false> = (options, meta) => {
  const session = createSession(options)
  const host = HOSTS[meta.framework]!(session, options)
  const loadedIds = exactly(resolved(PLACEHOLDER_ID), host.moduleId)
  return {
    name: NAME,
    enforce: 'post',
    buildStart() {
      const build = host.currentBuild(this)
      if (!build) return
      const { root, reporter, isShared, signalFile, onCompiled } = build
      if (!isShared) session.reset()
      if (signalFile) this.addWatchFile(signalFile)
      if (onCompiled) onCompiled(...session.compile(root, reporter))
      else session.start(root, reporter)
    },
    resolveId: {
      filter: { id: exactly(VIRTUAL_ID, PLACEHOLDER_ID, host.moduleId) },
      handler: (id) => (id === PLACEHOLDER_ID ? resolved(id) : host.moduleId),
    },
    load: {
      // In Rollup 5 no filter matches an id that starts with `\0`.
      filter: meta.framework === 'rollup' ? undefined : { id: loadedIds },
      handler(id) {
        if (id === host.moduleId) return host.loadModule?.(this) ?? session.moduleCode()
        // The placeholder has a side effect, or the host would warn about an empty chunk.
        return loadedIds.test(id) ? 'globalThis.agentmill = true' : null
      },
    },
    ...host.hooks,
  }
}
