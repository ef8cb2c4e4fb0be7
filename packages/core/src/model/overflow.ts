// The part of an instruction that a cloud service has no room for.
export const OVERFLOW_FILE = 'further-instructions.md'
export const OVERFLOW_POINTER = `Your instructions go on in the knowledge file ${OVERFLOW_FILE}. Consult it before you answer, and follow it as you do this text.`

/** The whole prompt again, from an instruction and the file that it points to. */
export function rejoin(instruction: string, overflow: string | undefined): string {
  const at = instruction.lastIndexOf(OVERFLOW_POINTER)
  if (overflow === undefined || at < 0) return instruction
  const kept = instruction.slice(0, at)
  const after = instruction.slice(at + OVERFLOW_POINTER.length).trimStart()
  // Without a heading it is the prompt's opening, and only guardrails were kept.
  return (/^#{1,3} /.test(overflow) ? kept + overflow : overflow + kept) + after
}
