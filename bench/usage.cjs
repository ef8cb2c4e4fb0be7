// Preloaded into every measured process, so that all are measured alike on any system.
const fs = process.getBuiltinModule('node:fs')

function cpuSeconds() {
  const { user, system } = process.cpuUsage()
  return (user + system) / 1e6
}

function peakKiB() {
  if (process.platform !== 'linux') return process.resourceUsage().maxRSS
  // Linux starts a child's `maxRSS` at its parent's.
  return Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1])
}

const file = process.env.BENCH_USAGE
// Threads run this file too, and are counted with their process.
delete process.env.BENCH_USAGE
if (file) {
  process.on('exit', () => {
    fs.writeFileSync(file, JSON.stringify({ cpu: cpuSeconds(), memory: peakKiB() / 1024 }))
  })
}

// A watcher is asked for its CPU time, to tell when it has gone idle.
if (process.send) {
  process.on('message', () => process.send(cpuSeconds()))
  process.channel.unref()
}
