import { defineConfig } from 'vitest/config'

export default defineConfig({ test: { include: ['test/workflows.ts'], testTimeout: 120_000 } })
