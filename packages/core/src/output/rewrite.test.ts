import fs from 'node:fs'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { entry, file, problems, settings, write } from '../../../../test/support/output.ts'
import { makeProject, readTree } from '../../../../test/support/project.ts'
import { createCache } from '../fs/snapshot.ts'
import { rewriteFiles } from './rewrite.ts'

afterEach(() => vi.restoreAllMocks())

describe.each([
  ['', false],
  ['', true],
  ['dist', false],
  ['dist', true],
])('in "%s", watching: %s', (base, trustsEvents) => {
  const prefix = base && `${base}/`
  const of = (name, content, more = {}) =>
    file(`${prefix}out/${name}.md`, content, { sources: [`${name[0]}.md`], ...more })
  const share = (value) =>
    settings(`${prefix}s.json`, entry('x.y', value), entry('x.z', 1, 'set', 'c.md'))
  const both = { sources: ['a.md', 'b.md'] }
  const first = [
    ...['a', 'a2', 'b', 'c "é"', 'd', 'e/f', 'z'].map((name) => of(name, 'one')),
    of('m', 'one', both),
    share(1),
  ]

  async function start() {
    const [root, more] = [makeProject(), { base, cache: { ...createCache(), trustsEvents } }]
    await write(root, first, more)
    const all = new Map(first.map((output) => [output.path, output]))
    const config = { root, outDir: 'dist', install: base === '' }
    function some(outputs) {
      const rewrites = outputs.map((output) => ({ output, before: all.get(output.path) ?? output }))
      for (const output of outputs) all.set(output.path, output)
      return rewriteFiles(config, rewrites, more.cache)
    }
    return { root, more, some, all }
  }

  test('leaves what a write of all outputs does', async () => {
    const { root, more, some, all } = await start()
    const history = [
      ...first.slice(0, -1).map((output) => [{ ...output, content: 'two' }]),
      [of('z', 'three'), of('a', 'three', { executable: true })],
    ]
    for (const outputs of history) {
      expect((await some(outputs)).changes).toHaveLength(outputs.length)
      const fresh = makeProject()
      await write(fresh, [...all.values()], { base })
      expect(readTree(root)).toEqual(readTree(fresh))
    }
    expect(problems(await write(root, first, more))).toEqual([])
    expect(readTree(root)).toEqual(readTree((await start()).root))
  })

  test('keeps the manifest whole when a record gets shorter or longer', async () => {
    const { root, more, some, all } = await start()
    // Bytes that are no text have no fingerprint.
    for (const content of [Buffer.from([0xff]), 'text']) {
      await some([of('z', content), of('a', content), of('c "é"', content)])
      const fresh = makeProject()
      await write(fresh, [...all.values()], { base })
      expect(readTree(root)).toEqual(readTree(fresh))
    }
    expect((await write(root, [...all.values()], more)).changes).toEqual([])
  })

  test('does not build on a rewrite that has failed', async () => {
    const { root, some, all } = await start()
    await some([of('a', 'two')])
    vi.spyOn(fs, 'renameSync').mockImplementationOnce(() => {
      throw Object.assign(new Error(), { code: 'EIO', syscall: 'rename' })
    })
    expect(problems(await some([of('b', 'two')]))).toHaveLength(1)
    all.set(of('b').path, of('b', 'one'))
    await some([of('z', 'two')])
    const fresh = makeProject()
    await write(fresh, [...all.values()], { base })
    expect(readTree(root)).toEqual(readTree(fresh))
  })

  test('looks at neither another output nor its part of the manifest', async () => {
    const { some } = await start()
    const spies = ['lstatSync', 'openSync', 'readFileSync'].map((name) => vi.spyOn(fs, name))
    await some([of('d', 'two')])
    const paths = spies.flatMap((spy) => spy.mock.calls.map(([path]) => String(path)))
    expect(paths.filter((path) => /\/(out|manifest)\/[^d]/.test(path))).toEqual([])
  })

  test.each([
    ['a new path', () => [of('new', 'one')]],
    ['a new owner', () => [of('a', 'two', both)]],
    [
      'a link on the way',
      (at) => {
        fs.renameSync(`${at}out`, `${at}real`)
        fs.symlinkSync('real', `${at}out`)
      },
    ],
    ['a hand edit', (at) => fs.writeFileSync(`${at}out/a.md`, 'mine')],
    ['an interrupted build', (at) => fs.writeFileSync(`${at}.agentmill/pending.json`, '')],
    [
      'a formatted manifest',
      (at) => {
        const path = `${at}.agentmill/${base ? 'manifest' : 'local/written'}.json`
        fs.writeFileSync(path, JSON.stringify(JSON.parse(fs.readFileSync(path, 'utf8')), null, 2))
      },
    ],
  ])('writes nothing after %s', async (_, change) => {
    const { root, some } = await start()
    const outputs = change(`${root}/${prefix}`) ?? [of('a', 'two')]
    const before = readTree(root)
    expect(await some([of('z', 'two'), ...outputs])).toBeUndefined()
    expect(readTree(root)).toEqual(before)
  })

  test('writes nothing after another build', async () => {
    const { root, some } = await start()
    await write(root, [of('a', 'other'), ...first.slice(1)], { base })
    expect(await some([of('a', 'two')])).toBeUndefined()
  })

  test('is recovered when it stops before the manifest is replaced', async () => {
    const { root, more, some } = await start()
    const rename = fs.renameSync
    vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
      if (String(from).includes('/manifest-'))
        throw Object.assign(new Error(), { code: 'EIO', syscall: 'rename' })
      rename(from, to)
    })
    expect(problems(await some([of('a', 'two')]))).toHaveLength(1)
    vi.restoreAllMocks()
    expect(problems(await write(root, first, more))).toEqual([])
    expect(readTree(root)).toEqual(readTree((await start()).root))
  })
})
