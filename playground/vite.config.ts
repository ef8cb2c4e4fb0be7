import agentmill from 'agentmill/vite'
import { defineConfig } from 'vite'

export default defineConfig({
  plugins: [agentmill()],
})
