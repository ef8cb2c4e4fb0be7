// Every diagnostic code that is not a rule's name, for SARIF logs and the manual's list of messages.
// codes.test.ts holds it equal to the codes that the source reports.

export interface CodeHelp {
  meaning: string
  fix: string
}

/** By the heading under which the manual lists them. */
export const CODE_GROUPS: Record<string, Record<string, CodeHelp>> = {
  Configuration: {
    'invalid-option': {
      meaning: 'A flag, an option or the config file has a mistake.',
      fix: 'Correct the name or value that the message names.',
    },
    'invalid-suppressions': {
      meaning: '`agentmill-suppressions.json` cannot be read.',
      fix: 'Correct it, or delete it and run `agentmill build --suppress-all`.',
    },
    'unused-suppression': {
      meaning: 'A suppression counts more warnings than the build has.',
      fix: 'Run `agentmill build --prune-suppressions`.',
    },
    'retired-target': {
      meaning: "A target's client has a successor.",
      fix: 'Switch to the target that the message names.',
    },
  },
  'Finding and reading sources': {
    'no-sources': {
      meaning: 'Nothing was found to build. The message says where agentmill looked.',
      fix: 'Run `agentmill init`, or set `include` or `srcDir`.',
    },
    'missing-path': {
      meaning: 'A path on the command line, in the options or in a plugin manifest does not exist.',
      fix: 'Correct or remove the path.',
    },
    'unmatched-pattern': {
      meaning: 'A glob, or an `omit` entry under `extends`, matches nothing.',
      fix: 'Correct or remove it.',
    },
    'unreadable-file': {
      meaning: 'A file cannot be opened or decoded, or is too large.',
      fix: 'Check its permissions, encoding and size, or add it to `exclude`.',
    },
    'not-a-definition': {
      meaning: 'A file among the sources, such as a README, defines nothing and was skipped.',
      fix: 'None, unless you meant it as a source: then give it frontmatter.',
    },
    'skipped-file': {
      meaning: 'A file was left out: it is misnamed, a broken symlink, or outside the project.',
      fix: 'Rename or move the file, or repair the symlink.',
    },
    'link-as-text': {
      meaning: 'Git checked out a symlink as a text file, which clients cannot follow.',
      fix: "Turn on Git's `core.symlinks`, and check the file out again.",
    },
    'sample-source': {
      meaning: 'A `**` pattern includes a file among examples, templates or test data.',
      fix: 'Add `!path` to `include` to leave it out, or its path to keep it.',
    },
    'secret-file': {
      meaning: 'A `.env` file or a part of `.git` was not copied to the output.',
      fix: "Move it out of the source's folder.",
    },
    'crlf-script': {
      meaning: 'A script has Windows line ends, so Linux and macOS cannot start it.',
      fix: 'Save it with LF line ends.',
    },
    'no-definition': {
      meaning: 'An AIOX agent or task has no `yaml` code block that defines it.',
      fix: 'Add the block.',
    },
    'different-versions': {
      meaning: 'Two clients have different versions of one definition or instruction file.',
      fix: 'None if that is intended. Otherwise keep one version.',
    },
  },
  'References and packages': {
    'dead-reference': {
      meaning: 'A link, import or name resolves in the sources, but not in the output.',
      fix: 'Build what it refers to for that target too, or remove the reference.',
    },
    'ambiguous-reference': {
      meaning: 'A name matches several definitions.',
      fix: 'Write it as `package:id`.',
    },
    'missing-requirement': {
      meaning: 'A package requires something that the project does not have.',
      fix: 'Add it, or remove the requirement.',
    },
    'circular-requirement': {
      meaning: 'Packages require each other.',
      fix: 'Remove one requirement, or move what they share into a package of its own.',
    },
    'replaced-team': {
      meaning: "A team in `.aiwg/teams/` replaces a framework's team.",
      fix: 'None if that is intended. Otherwise rename one.',
    },
    'replaced-guard': {
      meaning: 'A hook or permission policy of an extended package is replaced or omitted.',
      fix: 'Check that you meant to give it up.',
    },
    'extended-change': {
      meaning: 'An extended package adds a hook, an MCP server or an `allow`, or drops a guard.',
      fix: 'Review the change before you commit the output.',
    },
  },
  'Differences between targets': {
    'widened-access': {
      meaning: 'The target cannot enforce a restriction, so the agent can do more than you wrote.',
      fix: "Leave the target out under the source's `platforms`, or accept and suppress the warning.",
    },
    'dropped-field': {
      meaning: 'A field or file is left out. This is a notice if behaviour cannot change.',
      fix: 'Set an equivalent under `overrides`, or accept the loss.',
    },
    degraded: {
      meaning: 'Something is written in another form, such as a command as a skill.',
      fix: 'None for a notice. A warning says what to change.',
    },
    'target-limits': {
      meaning:
        'Something is too long for a target. This is an error if the client would reject it.',
      fix: 'Shorten it. For a cloud target, see also the options `limits` and `overflow`.',
    },
    'valid-overrides': {
      meaning: 'The target does not accept an override.',
      fix: 'Correct or remove it.',
    },
    'listing-budget': {
      meaning: 'There are more skills than the client lists to its model.',
      fix: 'Build fewer for it, with `include`, `exclude` or `platforms`.',
    },
    'hidden-instructions': {
      meaning: 'A file or setting keeps a client from loading some instructions.',
      fix: 'Change the file or setting that the message names.',
    },
    'same-name': {
      meaning: 'A generated skill, agent or command has the name of a file of yours.',
      fix: 'Rename one, or add your file to `include`.',
    },
    'target-notice': {
      meaning:
        'Something that every user of a target must know, such as that its service is closed.',
      fix: 'Check that the target still suits you.',
    },
    'target-failed': {
      meaning: 'A custom target threw an error, or returned a file without a path or content.',
      fix: 'Correct its `render` function.',
    },
  },
  'Writing output': {
    'output-conflict': {
      meaning: 'A file or setting of yours is where an output belongs.',
      fix: 'Move it, or rename the source. `--force` replaces a file and keeps a backup.',
    },
    'edited-output': {
      meaning: 'A generated file was edited by hand.',
      fix: 'Run `agentmill import <path>` to move the edit to its source, or build with `--force`.',
    },
    'output-is-source': {
      meaning: "One source is where another source's output belongs.",
      fix: 'Move or rename one.',
    },
    'output-collision': {
      meaning: 'Two outputs resolve to the same file or setting.',
      fix: 'Rename a source, or remove the symlink that joins the paths.',
    },
    'invalid-shared-file': {
      meaning: 'A settings file does not parse, or a generated block has lost a marker.',
      fix: 'Correct the file.',
    },
    'invalid-manifest': {
      meaning: 'The manifest is damaged, or was written by a newer agentmill.',
      fix: 'Restore or delete it, or upgrade agentmill.',
    },
    'unsafe-path': {
      meaning:
        'An output path or a symlink leads out of the destination, or Windows does not allow a name.',
      fix: 'Correct the name, or replace the symlink.',
    },
    'write-failed': {
      meaning: 'The system refused a write, for example because the disk is full.',
      fix: 'Remove the cause that the message names, and build again.',
    },
    backup: {
      meaning: 'A file was saved before it was replaced or removed.',
      fix: 'None. The message says where the copy is.',
    },
    'out-of-date': {
      meaning: 'The output differs from what a build would write.',
      fix: 'Run `agentmill build`.',
    },
    'not-built': {
      meaning: '`--check` skipped outputs that Git ignores and this checkout has never built.',
      fix: 'None. Build first to have them checked.',
    },
  },
  Commands: {
    'not-found': {
      meaning: '`list` or `why` was given an unknown id or path.',
      fix: 'Run `agentmill list` to see the sources.',
    },
    'not-installed': {
      meaning: 'The team or behavior is not installed in this project.',
      fix: 'Run `agentmill build --install`.',
    },
    'no-client': {
      meaning: '`team run` found no client on the `PATH` for which the team is installed.',
      fix: 'Install one of the clients that the message names.',
    },
    'no-hooks': {
      meaning: '`behavior stop` found no installed hook to stop.',
      fix: 'Run `agentmill behavior list` to see which behaviors have hooks.',
    },
    'nothing-to-import': {
      meaning: '`import` found no files to import, or no import to undo.',
      fix: 'Check the paths, and the folder in which you ran it.',
    },
    'not-imported': {
      meaning: '`import` left a file as it was, or could not move an edit back.',
      fix: 'Remove the cause that the message names, or copy the change by hand.',
    },
    renamed: {
      meaning: '`import` changed the name of a command or an MCP server.',
      fix: 'Update whatever mentions the old name.',
    },
    'import-config': {
      meaning: 'An import needs a further step from you, such as a line in the config file.',
      fix: 'Take the step that the message describes.',
    },
    'edited-since-import': {
      meaning: '`import --undo` found a file that was edited after the import.',
      fix: 'Compare it with the original, and keep the version that you want.',
    },
  },
}

/** `undefined` for most rules' names, and for a code that a custom target made up. */
export function helpFor(code: string): CodeHelp | undefined {
  return Object.values(CODE_GROUPS).find((group) => Object.hasOwn(group, code))?.[code]
}
