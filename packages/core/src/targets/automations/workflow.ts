// GitHub Actions workflows.
import { firstRuns, weekdaysOf } from '../../model/cron.ts'
import type { Data } from '../../model/data.ts'
import { toYaml } from '../syntax/yaml.ts'
import { crontabSchedule, NICKNAMES } from './crontab.ts'

export interface Workflow {
  /** Kebab-case. */
  name: string
  /** A schedule is one that `githubCron` returned. */
  on: { cron: string } | 'pull-request' | 'deployment'
  /** Shell commands, run in order in a checkout. */
  commands: string[]
  env?: Record<string, string>
  /** Variables to fill from the repository's secrets of the same name. */
  secrets?: string[]
}

const SHORTEST_INTERVAL = 5 * 60_000
/** GitHub keeps the names that start with `GITHUB_` for itself. */
const SECRET_NAME = /^(?!GITHUB_(?!TOKEN$))[A-Z_]\w*$/i

/** A valid schedule in GitHub's dialect, unless it is finer than five plain fields and five minutes. */
export function githubCron(expression: string): string | undefined {
  const fields = crontabSchedule(NICKNAMES[expression.toLowerCase()] ?? expression)?.split(' ')
  if (fields?.length !== 5) return undefined
  // There, Sunday is only 0, and so cannot end a range.
  if (/7|-sun/i.test(fields[4]!)) fields[4] = weekdaysOf(fields.join(' ')).join(',')
  const cron = fields.join(' ')
  // A step that does not divide the hour, such as */7, is short once an hour and still accepted.
  const isTooOften = firstRuns(cron, 14).some((run, index, runs) => {
    const last = runs[index - 1]
    if (!last || (index > 1 && last.getUTCHours() !== run.getUTCHours())) return false
    return run.getTime() - last.getTime() < SHORTEST_INTERVAL
  })
  return isTooOften ? undefined : cron
}

/** GitHub evaluates `${{ }}` before the shell sees any quotes. */
function literal(text: string): string {
  return text.replaceAll('${{', () => "${{ '${{' }}")
}

function trigger(on: Workflow['on']): Data {
  if (on === 'pull-request') return { pull_request: { types: ['opened'] } }
  if (on === 'deployment') return { deployment_status: {} }
  return { schedule: [{ cron: on.cron }], workflow_dispatch: {} }
}

export function workflowText({ name, on, commands, env = {}, secrets = [] }: Workflow): string {
  const variables = [
    ...secrets.filter((key) => SECRET_NAME.test(key)).map((key) => [key, `\${{ secrets.${key} }}`]),
    ...Object.entries(env).map(([key, value]) => [key, literal(value)]),
  ] as [string, string][]
  return toYaml({
    name,
    on: trigger(on),
    permissions: { contents: 'read' },
    jobs: {
      run: {
        if: on === 'deployment' ? "github.event.deployment_status.state == 'success'" : undefined,
        'runs-on': 'ubuntu-latest',
        env: variables.length > 0 ? Object.fromEntries(variables) : undefined,
        steps: [
          { uses: 'actions/checkout@v5', with: { 'persist-credentials': false } },
          ...commands.map((command) => ({ run: literal(command) })),
        ],
      },
    },
  })
}
