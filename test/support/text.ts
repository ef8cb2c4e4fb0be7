import fc from 'fast-check'

export const PIECES = [
  ...['"', '"""', "'", "''", '\\', '\\n', '`', '```', '$', '$1', '$(id)', '${x}', '${{ x }}', '%'],
  ...[': ', ' #', '- ', '---', '...', '[', ']', '{', '}', '[[', '*', '&', '!', '|', '>', '@', ','],
  ...['\n', '\r\n', '\t', ' ', '\u0007', '\u007f', '\u0085', '\u2028', '\ufeff', 'é', '日本', '🙂'],
  ...['</script>', '<!--', '-->', 'no', 'null', 'true', '1.0', '1e3', '2024-01-02', '~', 'word'],
]

/** Strings made of whatever means something in some output syntax. */
export const awkwardText = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 8 })
  .map((pieces) => pieces.join(''))
