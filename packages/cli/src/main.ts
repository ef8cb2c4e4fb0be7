#!/usr/bin/env node
// The `agentmill` executable: sets up the process, then runs the command line.
import module from 'node:module'

// Node 22 and later keep the compiled code between runs. Hence the late import below.
const { enableCompileCache } = module as { enableCompileCache?: () => void }
enableCompileCache?.()

// A reader that has seen enough (`| head`) closes the pipe, which is not a failure.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error
  })
}

const { run } = await import('./run.ts')
// `process.exit` would cut off output that a pipe has not taken yet.
process.exitCode = await run(process.argv.slice(2))
