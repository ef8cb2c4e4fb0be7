// An external program, in tools/<id>.yaml or .json.
import { firstLine } from '../../model/source.ts'
import { define, isMarkdown, peek } from '../definition.ts'
import { COMMON } from '../fields/common.ts'
import { textByName } from '../fields/connection.ts'
import { readFields, type Table } from '../fields/table.ts'
import * as value from '../fields/values.ts'
import type { Reader } from '../reader.ts'

const TOOL = {
  ...COMMON,
  executable: { type: value.text },
  installHint: { type: value.text },
  aliases: { type: value.list },
  relatedTools: { type: value.list },
  platformNotes: { type: textByName },
  manPage: { type: value.text },
  verificationStatus: { type: value.oneOf('verified', 'unverified') },
  lastVerified: { type: value.text },
} satisfies Table

export const tool: Reader = {
  kinds: ['tool'],
  recognizes(document, { declared }) {
    if (isMarkdown(document)) return false
    if (declared) return true
    if (document.block?.data === undefined) return /^[ \t]*"?executable"?\s*:/im.test(document.text)
    const marks = ['executable', 'installHint', 'manPage']
    return marks.some((key) => typeof peek(document, key) === 'string')
  },
  read(document, placement) {
    const { values, ...fields } = readFields(document, TOOL)
    const { executable = '', description = '' } = values
    if (!executable && fields.header.faults.length === 0) {
      const message = 'Add "executable", the name that the program is run by.'
      fields.header.faults.push({ range: firstLine(document), message })
    }
    return define(document, placement, fields, { ...values, kind: 'tool', executable, description })
  },
}
