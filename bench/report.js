// Turns samples, as `samples[scenario][size][tool]`, into the Markdown for docs/performance.md.
const UNITS = {
  cpu: (value) => `${value.toFixed(2)} s`,
  wall: (value) => `${Math.round(value * 1000)} ms`,
  memory: (value) => `${Math.round(value)} MiB`,
}
const NAMES = {
  rulesync: 'rulesync',
  floor: 'floor',
  noRules: 'no rules',
  noRulesNamed: 'no rules',
  rulesOffNamed: 'our preset, rules off',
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
const NO_GOAL = { ...within(Infinity), text: undefined }

function table(head, rows) {
  return [head, head.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n')
}

export function formatResults(samples, sizes) {
  const valueOf = (scenario, size, tool, field) => {
    const taken = samples[scenario]?.[size]?.[tool]
    return taken && median(taken.map((sample) => sample[field]))
  }
  function row(title, field, ours, [name, other], goal) {
    const show = (value) => (value === undefined ? '' : UNITS[field](value))
    const isMeasured = ours !== undefined && other !== undefined
    const verdict = isMeasured ? (goal.holds(ours, other) ? 'met' : '**missed**') : 'not measured'
    const against = isMeasured ? [`${name}: ${show(other)}`, goal.ratio(ours, other)] : [name, '']
    return [title, show(ours), ...against, goal.text ?? 'none', goal.text ? verdict : '']
  }
  const compare = (title, scenario, field, tool, goal, { at = sizes, ours = 'agentmill' } = {}) =>
    at.map((size) => {
      const other = [NAMES[tool], valueOf(scenario, size, tool, field)]
      return row(`${title}, ${size}×`, field, valueOf(scenario, size, ours, field), other, goal)
    })
  const scaling = (title, scenario) =>
    sizes.slice(1).map((size) => {
      const [small, large] = [1, size].map((each) => valueOf(scenario, each, 'agentmill', 'cpu'))
      return row(`${title}, ${size}× the sources, CPU`, 'cpu', large, ['1×', small], within(size))
    })
  const named = { ours: 'agentmillNamed' }
  const rows = [
    compare('Cold build, CPU', 'cold', 'cpu', 'rulesync', less(10)),
    compare('Cold build, CPU', 'cold', 'cpu', 'floor', within(2)),
    compare('Nothing changed, CPU', 'unchanged', 'cpu', 'rulesync', less(15)),
    compare('One edit until written', 'watch', 'wall', 'rulesync', less(50), { at: [1] }),
    compare('Peak memory, cold', 'cold', 'memory', 'rulesync', less(2)),
    compare('Peak memory, nothing changed', 'unchanged', 'memory', 'rulesync', less(2)),
    scaling('Build', 'cold'),
    scaling('Lint', 'lint'),
    compare('Lint, CPU', 'lint', 'cpu', 'noRules', within(2)),
    compare('Lint with `--config`, CPU', 'lint', 'cpu', 'noRulesNamed', NO_GOAL, named),
    compare('Lint with `--config`, CPU', 'lint', 'cpu', 'rulesOffNamed', NO_GOAL, named),
  ]
  return table(['Measure', 'agentmill', 'Against', 'Ratio', 'Goal', 'Result'], rows.flat())
}

/** How much each tool wrote, since the tools do not write the same. */
export function formatWork(samples) {
  const rows = ['cold', 'unchanged', 'watch'].flatMap((scenario) =>
    Object.entries(samples[scenario] ?? {}).map(([size, tools]) => [
      `${scenario}, ${size}×`,
      ...['agentmill', 'rulesync'].map((tool) => {
        const [{ files, bytes } = {}] = tools[tool] ?? []
        return [files && `${files} files`, bytes && `${(bytes / 1e6).toFixed(1)} MB`]
          .filter(Boolean)
          .join(', ')
      }),
    ]),
  )
  return rows.length > 0 ? table(['Output', 'agentmill', 'rulesync'], rows) : ''
}
