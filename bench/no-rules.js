// ESLint's own cost: the same files in a language that parses nothing, and none of our code.
const text = {
  fileType: 'text',
  lineStart: 1,
  columnStart: 1,
  nodeTypeKey: 'type',
  validateLanguageOptions() {},
  parse: () => ({ ok: true, ast: { type: 'Text' } }),
  createSourceCode: (file, { ast }) => ({ text: file.body, ast, traverse: () => [] }),
}

export default [
  {
    files: ['agents/*.md', 'commands/*.md', 'skills/*/SKILL.md'],
    plugins: { plain: { languages: { text } } },
    language: 'plain/text',
  },
]
