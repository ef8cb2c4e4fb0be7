import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    dir: import.meta.dirname,
    reporters: 'verbose',
    // The first run installs the vendors' packages.
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
})
