import { json } from 'node:stream/consumers'

const { command = '' } = await json(process.stdin)

if (command.includes('PRODUCTION_DATABASE_URL')) {
  console.error('Production is off limits to agents. Use the test database.')
  process.exitCode = 2
}
