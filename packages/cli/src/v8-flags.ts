// Tunes V8 for our own process. Later versions of V8 are left alone until they are measured.

/** Call it once the compiler is loaded. A run that needs none would only pay for loading `node:v8`. */
export function tuneV8(): void {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8')
  const version = Number.parseInt(process.versions.v8)
  // A build keeps much of what it allocates, which V8 answers by growing the young generation to a
  // third of our memory, for little gain in speed. The size that loading has left, 4 MB, is enough.
  if (version <= 13) setFlagsFromString('--semi-space-growth-factor=1')
  if (version !== 13) return
  // Few of our functions run long enough to repay the optimizers, which take a fifth of a build's CPU.
  setFlagsFromString('--invocation-count-for-maglev=5000')
  setFlagsFromString('--invocation-count-for-turbofan=50000')
}
