import type { Diagnostic } from '../model/diagnostic.ts'
import type { Extension } from '../model/extension.ts'

const isLocal = ({ origin }: Extension) => /(?:^|\/)\.aiwg\/teams\//.test(origin.path)

/** A project's own team in `.aiwg/teams/` replaces any other with its slug. */
export function withoutReplacedTeams(definitions: Extension[], diagnostics: Diagnostic[]) {
  const local = definitions.filter((each) => each.kind === 'team' && isLocal(each))
  return definitions.filter((each) => {
    const winner = each.kind === 'team' && !isLocal(each) && local.find(({ id }) => id === each.id)
    if (!winner) return true
    const message = `Skipped: ${winner.origin.path} takes the place of this team.`
    diagnostics.push({ severity: 'info', code: 'replaced-team', message, path: each.origin.path })
    return false
  })
}
