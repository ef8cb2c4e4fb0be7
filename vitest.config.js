import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['packages/**/*.test.ts', 'test/*/*.test.ts'],
    // These need more than Node, and have scripts of their own.
    exclude: ['test/{browser,clients,cloud,corpus,frameworks,package,schemas,workflows}/**'],
    maxWorkers: '100%',
    // Many tests start real bundlers and processes; this only stops one that hangs.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
})
