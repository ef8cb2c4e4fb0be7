import fs from 'node:fs'
import path from 'node:path'
import ts from 'typescript'
import { expect, test } from 'vitest'
import { REPOSITORY } from '../../../../test/support/project.ts'
import { RULES } from '../rules/index.ts'
import { CODE_GROUPS } from './codes.ts'

const PACKAGES = path.join(REPOSITORY, 'packages')
const isCode = (name) => name?.text === 'code'

function nodesOf(file) {
  const nodes = []
  const visit = (node) => {
    nodes.push(node)
    ts.forEachChild(node, visit)
  }
  visit(ts.createSourceFile(file, fs.readFileSync(file, 'utf8'), ts.ScriptTarget.Latest, true))
  return nodes
}

/** A constructor goes by its class's name, and an arrow function by its variable's or property's. */
const nameOf = (callable) => (callable.name ?? callable.parent.name)?.text

/** Several files have a local `report` or `refuse` of their own. */
function reaches(call, callable) {
  const isShared =
    ts.isConstructorDeclaration(callable) ||
    ts.isFunctionTypeNode(callable) ||
    ts.getCombinedModifierFlags(callable) & ts.ModifierFlags.Export
  const callee = (call.expression.name ?? call.expression).text
  const isNamed = callee && callee === nameOf(callable)
  return isNamed && (isShared || call.getSourceFile() === callable.getSourceFile())
}

function literalsOf(node) {
  if (!node) return []
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse].flatMap(literalsOf)
  if (ts.isAsExpression(node) || ts.isParenthesizedExpression(node))
    return literalsOf(node.expression)
  return ts.isStringLiteral(node) ? [node.text] : []
}

/** The literals that are given to a property, variable or parameter called `code`. */
function reportedCodes() {
  const nodes = fs
    .readdirSync(PACKAGES, { recursive: true })
    .filter((file) => /^(?:core|cli|unplugin|eslint-plugin)\Wsrc.*(?<!\.test)\.ts$/.test(file))
    .flatMap((file) => nodesOf(path.join(PACKAGES, file)))
  const parameters = nodes.filter((node) => ts.isParameter(node) && isCode(node.name))
  const values = nodes.flatMap((node) => {
    if (ts.isPropertyAssignment(node) || ts.isVariableDeclaration(node))
      return isCode(node.name) ? [node.initializer] : []
    if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return []
    return parameters
      .filter(({ parent }) => reaches(node, parent))
      .map((parameter) => node.arguments?.[parameter.parent.parameters.indexOf(parameter)])
  })
  return new Set(values.flatMap(literalsOf).filter((text) => /^[a-z]+(?:-[a-z]+)*$/.test(text)))
}

test('the registry has each code that is reported, once, and no other', () => {
  const listed = Object.values(CODE_GROUPS).flatMap(Object.keys)
  const isOnlyRule = (code) => RULES.some(({ name }) => name === code) && !listed.includes(code)
  const reported = [...reportedCodes()].filter((code) => !isOnlyRule(code))
  expect(listed.toSorted()).toEqual(reported.sort())
})
