// Turns samples, as `samples[size][name]`, into the Markdown for docs/performance.md.
const UNITS = {
  cpu: (value) => `${value.toFixed(2)} s`,
  wall: (value) => `${Math.round(value * 1000)} ms`,
  memory: (value) => `${Math.round(value)} MiB`,
}

function median(values) {
  const sorted = values.toSorted((a, b) => a - b)
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
}

const less = (times) => ({
  text: `${times}× less`,
  ratio: (ours, other) => `${(other / ours).toFixed(2)}× less`,
  holds: (ours, other) => other / ours >= times,
})
const within = (times) => ({
  text: `at most ${times}×`,
  ratio: (ours, other) => `${(ours / other).toFixed(2)}×`,
  holds: (ours, other) => ours / other <= times,
})
const NO_GOAL = { text: 'none', ratio: less().ratio }

function table(head, rows) {
  return [head, head.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n')
}

/** The last two columns, the project's own goals, are left out of the manual. */
export function formatResults(samples, sizes, { hasGoals = true } = {}) {
  /** Compares the samples `name` with those of `other`, which are at `otherSize`. */
  function row(title, size, field, name, [label, other, otherSize = size] = [], goal = NO_GOAL) {
    const [ours, theirs] = [samples[size]?.[name], samples[otherSize]?.[other]].map(
      (taken) => taken && median(taken.map((sample) => sample[field])),
    )
    const show = (value) => (value === undefined ? '' : UNITS[field](value))
    const head = [title, show(ours)]
    if (!other) return [...head, '', '', goal.text, '']
    if (ours === undefined || theirs === undefined) {
      return [...head, label, '', goal.text, 'not measured']
    }
    const verdict = goal.holds?.(ours, theirs) ? 'met' : '**missed**'
    const against = [`${label}: ${show(theirs)}`, goal.ratio(ours, theirs)]
    return [...head, ...against, goal.text, goal.holds ? verdict : '']
  }
  /** `atOne` and `atLarger` are each what to compare with, and the goal. */
  const rows = (title, field, name, atOne, atLarger = atOne) =>
    sizes.map((size) =>
      row(`${title}, ${size}×`, size, field, name, ...(size > 1 ? atLarger : atOne)),
    )

  const cold = ['cold build', 'cold']
  const rulesync = (name) => ['rulesync', `rulesync ${name}`]
  const repeats = (name) =>
    rows(`Nothing changed, ${name}, CPU`, 'cpu', name, [rulesync('repeat'), less(20)], [])
  const shown = (cells) => (hasGoals ? cells : cells.slice(0, -2))
  return table(
    shown(['Measure', 'agentmill', 'Against', 'Ratio', 'Goal', 'Result']),
    [
      ...rows('One edit, new process, CPU', 'cpu', 'edit', [cold, NO_GOAL], [cold, less(6)]),
      ...rows(
        'One edit, watching',
        'wall',
        'watch',
        [rulesync('watch'), less(50)],
        [['at 1×', 'watch', 1], within(2)],
      ),
      ...repeats('first repeat'),
      ...repeats('second repeat'),
      ...rows('Cold build, CPU', 'cpu', 'cold', [rulesync('cold'), less(7)]),
      ...rows('Peak memory', 'memory', 'cold', [rulesync('cold'), less(2)]),
      ...rows('Linting one staged file, CPU', 'cpu', 'lint', [
        ['no rules', 'no rules'],
        within(1.5),
      ]),
      row(
        'Launcher, no filter matches',
        1,
        'wall',
        'launcher',
        ['`node -e 0`', 'node'],
        within(1.2),
      ),
    ].map(shown),
  )
}

/** How much each tool wrote, since the tools do not write the same. */
export function formatWork(samples) {
  const describe = ([{ files, bytes } = {}] = []) =>
    [files && `${files} files`, bytes && `${(bytes / 1e6).toFixed(1)} MB`]
      .filter(Boolean)
      .join(', ')
  const rows = ['cold', 'watch'].flatMap((name) =>
    Object.entries(samples)
      .filter(([, taken]) => taken[name])
      .map(([size, taken]) => [
        `${name}, ${size}×`,
        describe(taken[name]),
        describe(taken[`rulesync ${name}`]),
      ]),
  )
  return rows.length > 0 ? table(['Output', 'agentmill', 'rulesync'], rows) : ''
}
