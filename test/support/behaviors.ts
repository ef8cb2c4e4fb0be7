import { stringify } from 'yaml'
import { markdown } from './project.ts'

export const BEHAVIOR = 'behaviors/watch/BEHAVIOR.md'

/** Text that a shell or GitHub would act on, if it were not quoted. */
export const AWKWARD = 'it\'s "$(touch oops)" `touch oops` ${{ github.actor }} $HOME %s \\n'

export const RUN = { action: 'run_script', script: 'scripts/main.sh' }

/** The files of a behavior called `watch`. Its script needs bash, and is not executable. */
export function behaviorFiles(fields, script = 'echo "$BEHAVIOR_EVENT:$INPUT_NOTE" >> seen.txt') {
  const frontmatter = stringify({ name: 'watch', description: 'Watches the project.', ...fields })
  return {
    [BEHAVIOR]: markdown(frontmatter.trimEnd(), 'Keep watch.'),
    'behaviors/watch/scripts/main.sh': `#!/usr/bin/env bash\n[[ -n $BASH ]] || exit 9\n${script}\n`,
  }
}
