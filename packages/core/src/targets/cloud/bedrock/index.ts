import { addFile } from '../../job.ts'
import { instructionFor } from '../instruction.ts'
import { cloudPlatform } from '../platform.ts'

export const bedrock = cloudPlatform({
  id: 'bedrock',
  title: 'AWS Bedrock',
  emitAgent(job, name) {
    addFile(
      job,
      `${name}/instruction.txt`,
      instructionFor(job, { max: 8000, past: 'rejects' }).text,
    )
  },
})
