import fs from 'node:fs'
import path from 'node:path'
import { parentOf } from '../model/paths.ts'
import { systemCode } from './problems.ts'

/** For where the stage cannot serve: another device, or a source. */
export function temporaryBeside(target: string): string {
  return `${target}.agentmill-tmp`
}

/** Puts a staged file or folder in place in one step. */
export function moveIntoPlace(staged: string, target: string): void {
  fs.mkdirSync(path.dirname(target), { recursive: true })
  try {
    fs.renameSync(staged, target)
  } catch (error) {
    if (systemCode(error) !== 'EXDEV') throw error
    fs.cpSync(staged, temporaryBeside(target), { recursive: true })
    fs.renameSync(temporaryBeside(target), target)
    removeAll(staged)
  }
}

/** In one step, keeping the mode and a link that leads to the file. */
export function rewriteFile(file: string, rewrite: (bytes: Buffer) => Uint8Array): void {
  const target = fs.realpathSync(file)
  fs.accessSync(target, fs.constants.W_OK)
  const temporary = temporaryBeside(target)
  try {
    fs.writeFileSync(temporary, rewrite(fs.readFileSync(target)))
    fs.chmodSync(temporary, fs.statSync(target).mode)
    fs.renameSync(temporary, target)
  } finally {
    removeAll(temporary)
  }
}

export function removeAll(target: string): void {
  fs.rmSync(target, { recursive: true, force: true })
}

export function removeIfEmpty(folder: string): boolean {
  try {
    fs.rmdirSync(folder)
    return true
  } catch (error) {
    return systemCode(error) === 'ENOENT'
  }
}

export function pruneFolders(base: string, files: string[], spared: Set<string>): void {
  for (let folder of new Set(files.map(parentOf))) {
    while (folder !== '' && !spared.has(folder) && removeIfEmpty(`${base}/${folder}`)) {
      folder = parentOf(folder)
    }
  }
}
