import type { Instructed } from '../../model/extension.ts'
import type { IrInstallStep } from '../../model/ir.ts'
import { code, codeList } from '../syntax/markdown.ts'

const SYSTEMS: Partial<Record<string, string>> = {
  darwin: 'macOS',
  linux: 'Linux',
  windows: 'Windows',
}

function installCommand(step: IrInstallStep): string | undefined {
  const name = step.formula ?? step.package ?? step.module
  if (!name) return undefined
  const commands: Partial<Record<IrInstallStep['kind'], string>> = {
    brew: `brew install ${name}`,
    apt: `apt-get install ${name}`,
    go: `go install ${name}`,
    npm: `npm install --global ${name}`,
    pip: `pip install ${name}`,
    cargo: `cargo install ${name}`,
  }
  return Object.hasOwn(commands, step.kind) ? commands[step.kind] : undefined
}

export function installLines(steps: IrInstallStep[] = []): string[] {
  return steps.map((step) => {
    const command = installCommand(step)
    const how = command ? code(command) : (step.script_url ?? step.package)
    const what = step.label ?? `To install${step.bins ? ` ${codeList(step.bins)}` : ''}`
    const others = [step.formula, step.package, step.module, step.script_url].filter(
      (name): name is string => !!name && !how?.includes(name),
    )
    const also = others.length > 0 ? ` (also ${codeList(others)})` : ''
    return (how ? `${what}: ${how}` : what) + also
  })
}

/** One line for each thing that the machine must have. */
export function requirementLines(constraints: Instructed['constraints'] = {}): string[] {
  const { supported_os, required_bins, any_required_bins, required_config_keys } = constraints
  return [
    supported_os?.length && `Runs on: ${supported_os.map((os) => SYSTEMS[os] ?? os).join(', ')}`,
    required_bins?.length && `Needs these programs: ${codeList(required_bins)}`,
    any_required_bins?.length && `Needs one of these programs: ${codeList(any_required_bins)}`,
    required_config_keys?.length && `Needs these settings: ${codeList(required_config_keys)}`,
  ].filter((line) => typeof line === 'string')
}

export function guardrailLines(constraints: Instructed['constraints'] = {}): string[] {
  const { guardrails = [], topic_restrictions = [] } = constraints
  return [...guardrails, ...topic_restrictions.map((topic) => `Decline to discuss: ${topic}`)]
}
