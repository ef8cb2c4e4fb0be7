import { dataOf, defined, filled, isData, mappingsIn, textOf, type Data } from '../../model/data.ts'
import type { IrConstraints, IrInstallStep } from '../../model/ir.ts'
import { valueAt } from '../../model/spelling.ts'
import { define, isMarkdown, peek } from '../definition.ts'
import { keepFor } from '../fields/platforms.ts'
import { readFields, type Table } from '../fields/table.ts'
import * as value from '../fields/values.ts'
import type { Reader } from '../reader.ts'
import { SKILL as CLAUDE_SKILL } from './claude.ts'

const platform = 'openclaw'
const OWN_KEYS = [
  ...['emoji', 'homepage', 'os'],
  {
    requires: ['bins', 'anyBins', 'env', 'config'],
    install: ['id', 'kind', 'formula', 'package', 'module', 'bins', 'label', 'url'],
  },
]
const SKILL = {
  ...CLAUDE_SKILL,
  metadata: { type: { ...value.mapping, keys: [{ openclaw: OWN_KEYS }] } },
  os: { type: value.list },
} satisfies Table

const SYSTEMS = new Map<string, 'darwin' | 'linux' | 'windows'>([
  ['darwin', 'darwin'],
  ['macos', 'darwin'],
  ['linux', 'linux'],
  ['win32', 'windows'],
  ['windows', 'windows'],
])

const INSTALLERS = new Map<unknown, IrInstallStep['kind']>([
  ...(['brew', 'apt', 'go', 'npm', 'pip', 'cargo'] as const).map((kind) => [kind, kind] as const),
  ['node', 'npm'],
  ['uv', 'pip'],
])

export const openclaw: Reader = {
  kinds: ['skill'],
  recognizes(document) {
    return (
      isMarkdown(document) &&
      (isData(valueAt(peek(document, 'metadata'), 'openclaw')) ||
        ['os', 'command-dispatch'].some((key) => peek(document, key) != null) ||
        document.body.includes('{baseDir}'))
    )
  },
  read(document, placement) {
    const fields = readFields(document, SKILL)
    const { os, metadata: written = {}, ...values } = fields.values
    const { openclaw: original, ...metadata } = written
    const own = dataOf(original)
    const requires = dataOf(own.requires)
    const systems = (value.someOf(own.os) ?? os)?.flatMap(
      (name) => SYSTEMS.get(name.toLowerCase()) ?? [],
    )
    const constraints = defined<IrConstraints>({
      supported_os: systems && filled(systems),
      required_bins: value.someOf(requires.bins),
      any_required_bins: value.someOf(requires.anyBins),
      required_config_keys: value.someOf(requires.config),
      ...values.constraints,
    })
    const steps = mappingsIn(own.install).map(toInstallStep)

    const { places } = fields
    const at = [...(places.metadata ?? []), 'openclaw']
    places.emoji ??= [...at, 'emoji']
    places.install ??= [...at, 'install']
    places.constraints ??= places.os ?? [...at, 'requires' in own ? 'requires' : 'os']
    places.requiredEnv = [...at, 'requires', 'env']
    const kept = original === undefined ? {} : { metadata: { openclaw: original } }
    return define(document, placement, fields, {
      ...values,
      kind: 'skill',
      platform,
      metadata,
      emoji: values.emoji ?? textOf(own.emoji),
      homepage: values.homepage ?? textOf(own.homepage),
      constraints: Object.keys(constraints).length > 0 ? constraints : undefined,
      requiredEnv: value.someOf(requires.env),
      install: values.install ?? filled(steps),
      overrides: keepFor(platform, kept, values.overrides),
    })
  },
}

function toInstallStep(step: Data, index: number): IrInstallStep {
  const kind = INSTALLERS.get(step.kind) ?? 'manual'
  const url = textOf(step.url)
  const label = textOf(step.label)
  return defined({
    id: textOf(step.id) ?? `${kind}-${index + 1}`,
    kind,
    formula: textOf(step.formula),
    package: textOf(step.package),
    module: textOf(step.module),
    bins: value.someOf(step.bins),
    // The IR has no download step, so the address goes where a person will read it.
    label: url ? `${label ?? 'Download'}: ${url}` : label,
  })
}
