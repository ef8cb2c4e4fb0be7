// CloudFormation's short tags stand for mappings: `!Ref X` is `{ Ref: X }`.
const FUNCTIONS =
  /^!(?:And|Base64|Cidr|Equals|FindInMap|GetAtt|GetAZs|If|ImportValue|Join|Length|Not|Or|Select|Split|Sub|ToJsonString|Transform)$/

export function intrinsicKey(tag: string): string | undefined {
  if (tag === '!Ref' || tag === '!Condition') return tag.slice(1)
  return FUNCTIONS.test(tag) ? `Fn::${tag.slice(1)}` : undefined
}
