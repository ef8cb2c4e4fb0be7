// Progress events. A build is synchronous and cannot be polled, so its stages report their progress.

export type ProgressListener = (stage: string, done?: number, total?: number) => void

const listeners = new Set<ProgressListener>()

export const reportProgress: ProgressListener = (stage, done, total) => {
  for (const listener of listeners) listener(stage, done, total)
}

/** Returns a function that removes the listener. */
export function onProgress(listener: ProgressListener): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}
