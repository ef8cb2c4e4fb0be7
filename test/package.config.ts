import { defineConfig } from 'vitest/config'

export default defineConfig({
  // A git install fetches all development dependencies first, which can take minutes.
  test: { include: ['test/package.ts'], testTimeout: 900_000, hookTimeout: 900_000 },
})
