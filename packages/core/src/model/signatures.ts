// JSON and YAML files that say by their content what they are, wherever they lie.
import type { Kind } from './extension.ts'

interface Signature {
  /** Tested on the text, so that a file with a syntax error is still told apart. */
  marks: RegExp[]
  kind: (text: string) => Kind
}

const agent = (): Kind => 'agent'

export const SIGNATURES = {
  ir: {
    marks: [
      /^(?:\{\s*| {0,4}|\t)["']?ir_version["']?\s*:|[{,]\s*"ir_version"\s*:|^["']?persona["']?\s*:\s+system_prompt\s*:|"persona"\s*:\s*\{\s*"system_prompt"/m,
    ],
    kind: agent,
  },
  vertex: { marks: [/^\s*\{/, /"displayName"\s*:/, /"goal"\s*:/], kind: agent },
  m365: {
    marks: [/^\s*\{(?![^]*"ir_version")/, /"version"\s*:\s*"v1\.\d+"/, /"instructions"\s*:\s*"/],
    kind: agent,
  },
  cloudFormation: {
    marks: [/\bResources["']?\s*:/, /\bType["']?\s*:\s*["']?AWS::Bedrock::Agent\b/],
    kind: agent,
  },
  bedrock: {
    marks: [/^\s*\{/, /"agentName"\s*:/, /"(?:instruction|foundationModel)"\s*:/],
    kind: agent,
  },
} satisfies Record<string, Signature>

export function hasSignature(text: string, name: keyof typeof SIGNATURES): boolean {
  return SIGNATURES[name].marks.every((mark) => mark.test(text))
}

export function signedKind(text: string): Kind | undefined {
  const signatures: Signature[] = Object.values(SIGNATURES)
  return signatures.find(({ marks }) => marks.every((mark) => mark.test(text)))?.kind(text)
}
