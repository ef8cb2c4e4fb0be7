import agentmill from 'agentmill/eslint'
import { defineConfig } from 'eslint/config'

export default defineConfig(agentmill.configs.recommended, agentmill.configs.stylistic)
