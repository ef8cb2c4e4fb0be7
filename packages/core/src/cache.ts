// What a watcher keeps between builds.
export interface Cache {
  settings?: string
}

export function createCache(): Cache {
  return {}
}
