// Seeded sources with the counts and sizes of a large plugin collection.

const COUNTS = { agents: 200, commands: 100, skills: 180 }
const WORDS = `api audit branch budget cache change client config contract deploy design error
  index latency metric module query queue release review rollback schema service test trace`.split(
  /\s+/,
)

export function generateSources(seed = 1) {
  // The Lehmer generator: `Math.random` takes no seed.
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit
  const pick = (items) => items[below(items.length)]
  const some = (least, most, make) => Array.from({ length: least + below(most - least + 1) }, make)
  const words = (least, most) => some(least, most, () => pick(WORDS)).join(' ')

  const blocks = [
    () => `Check the ${words(30, 70)}.`,
    () => some(3, 8, () => `- **${pick(WORDS)}**: ${words(4, 10)} \`${pick(WORDS)}\``).join('\n'),
    () => ['```js', ...some(4, 14, () => `${pick(WORDS)}('${words(2, 5)}')`), '```'].join('\n'),
  ]
  const body = () => some(8, 28, () => `## The ${words(1, 3)}\n\n${pick(blocks)()}\n`).join('\n')

  const fieldsOf = {
    agents: (name) => [
      `name: ${name}`,
      `model: ${pick(['opus', 'sonnet', 'haiku', 'inherit'])}`,
      ...(below(10) === 0 ? ['tools: Read, Grep, Glob'] : []),
    ],
    commands: () => [`argument-hint: "<${pick(WORDS)}>"`],
    skills: (name) => [`name: ${name}`],
  }
  return Object.entries(COUNTS).flatMap(([folder, length]) =>
    Array.from({ length }, (_, index) => {
      const name = `${pick(WORDS)}-${pick(WORDS)}-${index}`
      const fields = [...fieldsOf[folder](name), `description: Use for the ${words(15, 40)}.`]
      const request = folder === 'commands' ? 'Work on $ARGUMENTS.\n\n' : ''
      const assets = some(0, folder === 'skills' ? 2 : 0, (_, n) => ({
        path: `references/part-${n}.md`,
        bytes: Buffer.from(body()),
      }))
      return { folder, name, text: `---\n${fields.join('\n')}\n---\n\n${request}${body()}`, assets }
    }),
  )
}
