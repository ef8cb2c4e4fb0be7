// JSON and YAML files that say by their content what they are, wherever they lie. All are agents.
import { OPENS_AS_JSON } from './text.ts'

/** Tested on the text, so that a file with a syntax error is still told apart. */
const SIGNATURES = {
  ir: [
    /^(?:\{\s*| {0,4}|\t)["']?ir[-_]?version["']?\s*:|[{,]\s*"ir[-_]?version"\s*:|^["']?persona["']?\s*:\s+system[-_]?prompt\s*:|"persona"\s*:\s*\{\s*"system[-_]?prompt"/im,
  ],
  vertex: [OPENS_AS_JSON, /"display_?name"\s*:/i, /"goal"\s*:/i],
  m365: [
    OPENS_AS_JSON,
    /"version"\s*:\s*"v1\.\d+"/i,
    /"instructions"\s*:\s*"/i,
    /^(?![^]*"ir_version")/i,
  ],
  cloudFormation: [/\bResources["']?\s*:/i, /\bType["']?\s*:\s*["']?AWS::Bedrock::Agent\b/i],
  bedrock: [OPENS_AS_JSON, /"agentName"\s*:/i, /"(?:instruction|foundationModel)"\s*:/i],
}

const bears = (text: string, marks: RegExp[]) => marks.every((mark) => mark.test(text))

export function hasSignature(text: string, name: keyof typeof SIGNATURES): boolean {
  return bears(text, SIGNATURES[name])
}

export function isSignedAgent(text: string): boolean {
  return Object.values(SIGNATURES).some((marks) => bears(text, marks))
}
