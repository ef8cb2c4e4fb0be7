import type { Asset, Extension } from '../model/extension.ts'
import { filesNamedIn } from '../model/m365.ts'
import { withBody } from '../model/passages.ts'
import type { Platform } from './platform.ts'
import { passagesForAll } from './sharing/passages.ts'

/** An app package's icons are not the agent's knowledge. */
function withoutPackaging<E extends Extension>(extension: E, platform: Platform): E {
  const manifest = extension.overrides?.m365?.manifest
  if (!manifest || platform.id === 'm365') return extension
  const packaging = filesNamedIn([manifest])
  const files = extension.files?.filter(({ path }) => !packaging.includes(path))
  return { ...extension, files: files?.length ? files : undefined }
}

function fileFor({ passages, ...file }: Asset, audience: Platform[]): Asset {
  return passages
    ? { ...file, content: Buffer.from(passagesForAll(passages, audience).text) }
    : file
}

function withOwnPassages<E extends Extension>(extension: E, audience: Platform[]): E {
  const { passages, files } = extension
  if (passages) return withBody(extension, passagesForAll(passages, audience))
  if (!files?.some((file) => file.passages)) return extension
  return { ...extension, files: files.map((file) => fileFor(file, audience)) }
}

/** A definition without the parts that are not for this platform, or for any in its `audience`. */
export function viewFor<E extends Extension>(
  extension: E,
  platform: Platform,
  audience = [platform],
): E {
  return withOwnPassages(withoutPackaging(extension, platform), audience)
}
