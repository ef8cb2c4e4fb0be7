import { unique } from '../../../model/data.ts'
import { bullets, code, fenced, paragraphs } from '../../syntax/markdown.ts'
import { shellLine } from '../../syntax/shell.ts'
import { PARAMETER } from './text.ts'

const HINTS: [RegExp, string][] = [
  [
    /_AUTH_ID$/,
    ': the id of its OAuth client or API key registration in the Teams Developer Portal',
  ],
  [/_(?:ADDRESS|HOST)$/, ': without `https://`'],
]

export function deployGuide(name: string, documents: string[]): string {
  const names = unique([...documents.join('').matchAll(PARAMETER)].map((match) => match[1]!)).sort()
  const line = (each: string) => code(each) + (HINTS.find(([end]) => end.test(each))?.[1] ?? '')
  const archive = `../${name}.zip`
  const commands = [
    shellLine(['zip', '-r', '-FS', archive, '.', '-x', 'DEPLOY.md']),
    shellLine(['atk', 'auth', 'login', 'm365']),
    shellLine(['atk', 'install', '--file-path', archive]),
  ]
  return paragraphs([
    `# Deploy ${name} to Microsoft 365 Copilot`,
    names.length > 0 && 'In a copy of this folder, replace each `${{NAME}}` in the JSON files:',
    bullets(names.map(line)),
    'Pack the folder and install it with `atk`, from `@microsoft/m365agentstoolkit-cli`:',
    fenced(commands.join('\n'), 'sh'),
  ])
}
