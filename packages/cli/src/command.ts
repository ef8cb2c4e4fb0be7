export interface Flag {
  summary: string
  /** What `--help` calls the flag's value. A flag without one is a switch. */
  value?: string
  multiple?: boolean
  short?: string
  /** A flag that cannot be given with this one. */
  excludes?: string
}

/** Holds only the flags that were given, so that the config file decides the rest. */
type FlagValues<Flags> = {
  [Name in keyof Flags]?: Flags[Name] extends { multiple: true }
    ? string[]
    : Flags[Name] extends { value: string }
      ? string
      : boolean
}

export interface Input<Flags> {
  flags: FlagValues<Flags>
  positionals: string[]
}

export interface Command {
  summary: string
  /** The arguments, as `--help` shows them. */
  usage: string
  flags: Record<string, Flag>
  /** Its `run` returns the exit code. */
  load(): Promise<{ run(input: Input<object>): number | Promise<number> }>
}
