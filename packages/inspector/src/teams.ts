import type { InspectedTeam, Inspection } from '../../core/src/index.ts'
import { matches, wordsOf } from './data.ts'
import { button, empty, h } from './dom.ts'
import { reveal, type Choose, type State } from './state.ts'
import { teamGraph } from './team-graph.ts'

function card(team: InspectedTeam, choose: Choose): HTMLElement {
  const { source, title, dispatch, description } = team
  const open = (path: string) => choose(reveal(path))
  const handoffs = team.handoffs.map(({ from, to, artifact, gate }) =>
    h(
      'li',
      {},
      h('b', {}, `${from} → ${to}`),
      h('span', {}, artifact, gate && h('small', {}, `Gate: ${gate}`)),
    ),
  )
  const link = button(`team ${source}`, { class: 'link' }, () => open(source), source)
  return h(
    'article',
    'card team',
    h('h2', {}, title, h('span', 'tag', dispatch), link),
    h('p', 'lead', description),
    team.members.length > 0 && h('div', 'graph', teamGraph(team, open)),
    handoffs.length > 0 && h('ol', 'handoffs', handoffs),
  )
}

export function teamsView(data: Inspection, state: State, choose: Choose): HTMLElement[] {
  const words = wordsOf(state.search)
  const cards = data.teams
    .filter(({ source, title, description, members }) =>
      matches(words, source, title, description, ...members.map(({ agent }) => agent)),
    )
    .map((team) => card(team, choose))
  return cards.length > 0 ? cards : [empty('No team to show.')]
}
