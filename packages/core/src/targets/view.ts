import type { Extension } from '../model/extension.ts'
import { filesNamedIn } from '../model/m365.ts'
import type { Platform } from './platform.ts'

/** A definition without the parts that are not for this platform. */
export function viewFor(extension: Extension, platform: Platform): Extension {
  const manifest = extension.overrides?.m365?.manifest
  if (!manifest || platform.id === 'm365') return extension
  // An app package's icons are not the agent's knowledge.
  const packaging = filesNamedIn([manifest])
  const files = extension.files?.filter(({ path }) => !packaging.includes(path))
  return { ...extension, files: files?.length ? files : undefined }
}
