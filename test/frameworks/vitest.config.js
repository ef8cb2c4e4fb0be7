// These tests install whole frameworks from the registry, so `npm test` has none.
import path from 'node:path'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    root: import.meta.dirname,
    globalSetup: path.join(import.meta.dirname, '../package/setup.js'),
    reporters: 'verbose',
    testTimeout: 600_000,
    hookTimeout: 900_000,
  },
})
