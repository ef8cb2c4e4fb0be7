import { dataOf, type Data } from '../../../model/data.ts'
import { bullets, code, fenced, oneLine, paragraphs } from '../../syntax/markdown.ts'
import { shellLine, shellWord } from '../../syntax/shell.ts'

/** CloudFormation takes a larger template only from S3. */
const MAX_INLINE_BYTES = 51_200

export function deployGuide(name: string, template: Data, text: string): string {
  const parameters = Object.entries(dataOf(template.Parameters)).map(([id, facts]) => ({
    id,
    facts: dataOf(facts),
  }))
  const needed = parameters.filter(({ facts }) => facts.Default === undefined)
  const outputs = Object.keys(dataOf(template.Outputs))
  const stack = `agent-${name}`.slice(0, 128)
  const deploy = [
    `aws cloudformation deploy --template-file template.yaml --stack-name ${shellWord(stack)}`,
    '--capabilities CAPABILITY_IAM',
    Buffer.byteLength(text) > MAX_INLINE_BYTES && "--s3-bucket '<bucket>'",
    needed.length > 0 &&
      `--parameter-overrides ${shellLine(needed.map(({ id }) => `${id}=<value>`))}`,
  ]
  const ingestion = outputs
    .filter((id) => /^DataSource\d+$/.test(id))
    .map(
      (id) =>
        `aws bedrock-agent start-ingestion-job --knowledge-base-id "$(output KnowledgeBaseId)" --data-source-id "$(output ${id})"`,
    )
  const upload = [
    `output() { aws cloudformation describe-stacks --stack-name ${shellWord(stack)} --output text --query "Stacks[0].Outputs[?OutputKey=='$1'].OutputValue"; }`,
    ...(outputs.includes('KnowledgeBucket')
      ? ['aws s3 sync knowledge "s3://$(output KnowledgeBucket)"']
      : []),
    ...ingestion,
  ]
  const described = parameters.map(({ id, facts: { Description, Default } }) => {
    const fallback = Default === undefined ? 'required' : `default ${code(JSON.stringify(Default))}`
    return `${code(id)} (${fallback})${typeof Description === 'string' ? `: ${oneLine(Description)}` : ''}`
  })
  return paragraphs([
    `# Deploy ${name} to AWS Bedrock`,
    'Run this in this folder, in an account that has Bedrock Agents.',
    fenced(deploy.filter(Boolean).join(' \\\n  '), 'sh'),
    bullets(described),
    ingestion.length > 0 && 'Then index the knowledge, and again whenever it changes:',
    ingestion.length > 0 && fenced(upload.join('\n'), 'sh'),
  ])
}
