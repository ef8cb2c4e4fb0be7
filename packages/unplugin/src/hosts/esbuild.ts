import type { BuildOptions, PartialMessage, Plugin } from 'esbuild'
import type { Reporter, Session } from '../session.ts'

export function esbuildHooks(session: Session): Pick<Plugin, 'setup'> {
  return {
    setup(build) {
      const options = build.initialOptions

      build.onStart(() => {
        const { reporter, messages } = collect(options)
        session.reset()
        session.compile(options.absWorkingDir ?? process.cwd(), reporter)
        return messages
      })

      build.onEnd(async ({ errors }) => {
        if (errors.length > 0 || options.write === false) return
        const { reporter, messages } = collect(options)
        await session.write(reporter)
        // esbuild adds these to its result, but has closed its log by now.
        if (options.logLevel !== 'silent') messages.errors.forEach(({ text }) => print(text))
        if (!isQuiet(options)) messages.warnings.forEach(({ text }) => print(text))
        return messages
      })
    },
  }
}

function collect(options: BuildOptions) {
  const messages = { errors: [] as PartialMessage[], warnings: [] as PartialMessage[] }
  const reporter: Reporter = {
    info: (text) => isQuiet(options) || options.logLevel === 'warning' || print(text),
    warn: (text) => messages.warnings.push({ text }),
    error: (text) => messages.errors.push({ text }),
  }
  return { reporter, messages }
}

function isQuiet({ logLevel }: BuildOptions): boolean {
  return logLevel === 'silent' || logLevel === 'error'
}

function print(text = ''): void {
  process.stderr.write(`${text}\n`)
}
