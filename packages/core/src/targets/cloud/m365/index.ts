import { addFile } from '../../job.ts'
import { instructionFor } from '../instruction.ts'
import { cloudPlatform } from '../platform.ts'

export const m365 = cloudPlatform({
  id: 'm365',
  title: 'Microsoft 365 Copilot',
  emitAgent(job, name) {
    addFile(
      job,
      `${name}/instruction.txt`,
      instructionFor(job, { max: 8000, past: 'rejects' }).text,
    )
  },
})
