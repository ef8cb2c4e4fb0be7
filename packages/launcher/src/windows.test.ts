import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { plainPath, programName, windowsScriptStart } from './windows.ts'

const runOn = (platform) => vi.spyOn(process, 'platform', 'get').mockReturnValue(platform)

beforeEach(() => void runOn('win32'))
afterEach(() => vi.restoreAllMocks())

test.for(['git', 'Git.EXE', 'git.cmd', 'C:\\Program Files\\Git\\git.exe', '/c/Git/git'])(
  '%s is git',
  (word) => expect(programName(word)).toBe('git'),
)

test.for([
  ['\\\\?\\C:\\a', 'C:\\a'],
  ['\\\\?\\UNC\\server\\share', '\\\\server\\share'],
  ['/c/a', 'c:/a'],
  ['a.\\.env. ', 'a\\.env'],
  ['.env::$DATA', '.env'],
  ['..\\.\\a b\\c.d', '..\\.\\a b\\c.d'],
  ['/cd/a', '/cd/a'],
])('the path %s is %s', ([typed, plain]) => expect(plainPath(typed)).toBe(plain))

test('other systems have one spelling', () => {
  runOn('linux')
  expect([programName('bin/Git.exe'), plainPath('/c/a.')]).toEqual(['Git.exe', '/c/a.'])
})

test.for([
  ['cmd /d /C git push', 2],
  ['cmd //c git push', 1],
  ['pwsh -NoProfile -Command git push', 2],
  ['powershell git push', 0],
  ['powershell -File a.ps1', -1],
  ['git -c a=b push', -1],
])('the command in "%s" starts at argument %i', ([line, start]) => {
  const [program, ...args] = line.split(' ')
  expect(windowsScriptStart(program, args)).toBe(start)
})
