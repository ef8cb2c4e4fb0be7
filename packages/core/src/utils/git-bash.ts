// Finds the POSIX shell that Git for Windows brings.
import path from 'node:path'

export interface System {
  platform: NodeJS.Platform
  env: NodeJS.ProcessEnv
  exists: (file: string) => boolean
}

/** Windows ignores the case of a variable's name, and a copy of `process.env` does not. */
export function variable({ env }: System, name: string): string | undefined {
  return Object.entries(env).find(([key]) => key.toUpperCase() === name.toUpperCase())?.[1]
}

/** The `bash.exe` on the PATH is often WSL's, which sees neither our paths nor our variables. */
export function findGitBash(system: System): string | undefined {
  const join = (...parts: string[]) => path.win32.join(...parts)
  const withGit = (variable(system, 'PATH') ?? '')
    .split(path.win32.delimiter)
    .filter((folder) => folder && system.exists(join(folder, 'git.exe')))
  const programs = variable(system, 'ProgramFiles')
  return [
    variable(system, 'CLAUDE_CODE_GIT_BASH_PATH'),
    ...withGit.flatMap((folder) => ['..', '../..'].map((up) => join(folder, up, 'bin/bash.exe'))),
    programs && join(programs, 'Git/bin/bash.exe'),
  ].find((file) => file && system.exists(file))
}
