import { defineRule } from './define.ts'

const LENGTH = 'A description should have {{min}} to {{max}} characters, not {{length}}.'
const COUNT = { type: 'integer', minimum: 1 }
const defaults = { min: 10, max: 500 }

export const descriptionLength = defineRule({
  name: 'description-length',
  description: `Require a description to have ${defaults.min} to ${defaults.max} characters`,
  severity: 'warning',
  recommended: 'off',
  messages: {
    tooShort: `${LENGTH} Say what it does and when to use it.`,
    tooLong: `${LENGTH} Move the details to the body.`,
  },
  options: {
    schema: {
      min: { ...COUNT, description: 'The fewest characters' },
      max: { ...COUNT, description: 'The most characters' },
    },
    defaults,
  },
  run({ header }, _context, { min, max }) {
    const written = header?.data.description
    const { length } = typeof written === 'string' ? Array.from(written.trim()) : []
    // A blank one is for `require-description` to report.
    if (length === 0 || (length >= min && length <= max)) return []
    const range = header?.locate(['description'])?.key
    const messageId = length < min ? 'tooShort' : 'tooLong'
    return range ? [{ range, messageId, data: { min, max, length } }] : []
  },
})
