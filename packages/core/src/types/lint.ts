// A rule, and what it can read besides its own source.
import type { Diagnostic, Severity } from './diagnostic.ts'
import type { Finding, MessageData, Suggestion, TextEdit } from './document.ts'
import type { Kind } from './kind.ts'
import type { Composition, Source } from './source.ts'

/** Another definition, found by its path or a search of its text, without parsing. */
interface IndexedSource {
  path: string
  /** The folder of its package, if it is in one. */
  home?: string
}

/** Lookups in the rest of the project, each computed on demand. */
export interface ProjectIndex {
  /** Whether a root-relative file or folder exists. */
  exists(path: string): boolean
  /** A path with its symlinks resolved. */
  realPath?(path: string): string
  /** The folder of the package that holds a path. */
  homeOf(path: string): string | undefined
  /** Whether a path lies in a package under `extends`, where a source of the project replaces it. */
  isExtended?(path: string): boolean
  /** The definitions of a kind with this name: their file's, or the one that they state. */
  find(kind: Kind, name: string): IndexedSource[]
  /** Every name that `find` matches, for suggestions. */
  names(kind: Kind): string[]
  /** Reads another definition in full. */
  read(path: string): Source | undefined
  /** The paths in a plugin's manifest or a marketplace that lead nowhere. */
  missingPaths(source: Source): Finding[]
  /** The other definitions whose text has this word. */
  mentions(word: string, except: string): string[]
}

/** What a rule can read besides its own source. */
export interface RuleContext {
  targets: string[]
  /** The options of these names. */
  customKeys: string[]
  customTools: string[]
  project: ProjectIndex
  /** Runs a rule. With its default options, at most once for a source. */
  findings(rule: LintRule, source: Source, options?: RuleOptions): RuleFinding[]
  /** From rendering this source alone for the configured targets. Complete for limits and overrides. */
  targetDiagnostics(source: Source): Diagnostic[]
  /** From linking this source with those that it can clash with. Complete for duplicate ids. */
  linkDiagnostics(source: Source): Diagnostic[]
  /** `undefined` for a source without directives. */
  compose(source: Source): Composition | undefined
  /** The run skips or picks sources by their diagnostics, so each must be located in its source. */
  isBySource: boolean
}

export type RuleOptions = Record<string, unknown>

/** One rule, written once for the build and for ESLint. */
export interface LintRule {
  /** The lint rule's name, and the code of its diagnostics. */
  name: string
  description: string
  /** In a build, for findings that give none of their own. */
  severity: Severity
  /** In ESLint's `recommended`. `off`: advice, which only `strict` turns on and a build skips. */
  recommended: 'error' | 'warn' | 'off'
  /** A build skips it, because it finds or corrects the same problems while it links or renders. */
  lintOnly?: boolean
  /** Some of its findings have a `fix`. */
  fixable?: boolean
  /** Some of its findings have `suggestions`. */
  suggests?: boolean
  /** Templates with `{{placeholders}}` by message id, for findings and suggestions. */
  messages: Record<string, string>
  /** The JSON Schema of each option in ESLint. A build runs with the defaults. */
  options?: { schema: Record<string, object>; defaults: RuleOptions }
  run(source: Source, context: RuleContext, options?: RuleOptions): RuleFinding[]
}

interface Message<Id extends string> {
  messageId: Id
  data?: MessageData
}

/** A finding before its message is filled in. */
export interface Report<Id extends string>
  extends Message<Id>, Omit<Finding, 'message' | 'suggestions'> {
  suggestions?: (Message<Id> & { edits: TextEdit[] })[]
}

/** A report with its text, as a build shows it. */
export interface RuleFinding extends Report<string> {
  message: string
  suggestions?: (Message<string> & Suggestion)[]
}

/** What `defineRule` takes. */
export interface RuleDeclaration<Id extends string, Options extends RuleOptions> extends Omit<
  LintRule,
  'messages' | 'options' | 'run'
> {
  messages: Record<Id, string>
  options?: { schema: Record<keyof Options, object>; defaults: Options }
  run: (source: Source, context: RuleContext, options: Options) => Report<NoInfer<Id>>[]
}
