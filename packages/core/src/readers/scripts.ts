// Finds the scripts that a shell command runs. Its other arguments are the user's own files.
import type { Range } from '../model/document.ts'
import { nameOf } from '../model/paths.ts'

export interface ScriptWord extends Range {
  /** Without quotes, and with `/`. The range covers the quotes too. */
  path: string
}

const TOKEN = /(?:"[^"]*"|'[^']*'|\\.|[^\s;&|()<>"'\\])+|[;&|()\n]+|[<>]+&?/gs
/** Nobody escapes a letter, so this is Windows' separator. */
const SEPARATOR = /(?<!\\)\\+(?=[\p{L}\p{N}_.])/gu
const RUNNER =
  /^(?:node|deno|bun|tsx|ts-node|python[\d.]*|py|uv|ruby|perl|php|lua|(?:ba|z|da|fi)?sh|pwsh|powershell|source|\.|env|exec|npx|run|if|then|else|do|!)$/
const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|pl|php|lua|(?:ba|z|fi)?sh|ps1|cmd|bat)$/i
const NOT_OURS = /^(?:[/~]|[a-z][\w+.-]*:)|[$`*?{%]|(?:^|\/)(?:node_modules|\.?venv)\//i

export function hasScriptExtension(path: string): boolean {
  return SCRIPT.test(path)
}

export function scriptsIn(command: string): ScriptWord[] {
  const scripts: ScriptWord[] = []
  let expectsProgram = true
  for (const { 0: token, index: start } of command.matchAll(TOKEN)) {
    const path = token.replace(SEPARATOR, '/').replace(/"([^"]*)"|'([^']*)'|\\(.)/gs, '$1$2$3')
    if (/^[;&|()\n]/.test(token)) expectsProgram = true
    else if (/^(?:[<>]|-(?:[cemp]|-eval)$)/.test(token)) expectsProgram = false
    else if (expectsProgram && !/^(?:-|\w+=)/.test(path) && !RUNNER.test(nameOf(path))) {
      expectsProgram = false
      if (NOT_OURS.test(path) || !(SCRIPT.test(path) || path.includes('/'))) continue
      scripts.push({ path, start, end: start + token.length })
    }
  }
  return scripts
}

export function asShellWord(path: string): string {
  return /^[\w./@+-]+$/.test(path) ? path : `'${path.replaceAll("'", `'\\''`)}'`
}
