// Memoized steps. A step records the reads and the other steps that it uses, and is not looked at
// again until one of them changes.
import { isDeepStrictEqual } from 'node:util'
import type { Cache, Dependency, Step } from '../types/cache.ts'
import { memoizedWeakly } from '../utils/memo.ts'

/** A call records nothing, and there are many. */
const NONE: Step['dependencies'] = new Map()

const THREW = Symbol('threw')

let running: Step | undefined

/** Makes the step that is running, if any, depend on `dependency`. */
export function use(cache: Cache, dependency: Dependency): void {
  dependency.usedIn = cache.build
  if (!running?.dependencies || running.isCall || running.dependencies.has(dependency)) return
  running.dependencies.set(dependency, dependency.version)
  dependency.users.add(running)
}

function suspectUsers({ users }: Dependency): void {
  for (const user of users) {
    if (user.isSuspect) continue
    user.isSuspect = true
    suspectUsers(user)
  }
}

export function markChanged(dependency: Dependency): void {
  dependency.version++
  suspectUsers(dependency)
}

function detach(step: Step): void {
  for (const dependency of step.dependencies?.keys() ?? []) dependency.users.delete(step)
  step.dependencies = undefined
}

function run(step: Step): void {
  detach(step)
  const outer = running
  running = step
  step.dependencies = step.isCall ? NONE : new Map()
  step.isSuspect = false
  try {
    const value = step.compute()
    const isSame =
      step.version > 0 && step.value !== THREW && step.isEqual(step.value as never, value as never)
    // A call's result is an object of this build, which further calls may take as an argument.
    if (!isSame || step.isCall) step.value = value
    if (!isSame) markChanged(step)
  } catch (error) {
    // It keeps its dependencies, for a step that catches the error.
    step.value = THREW
    markChanged(step)
    throw error
  } finally {
    running = outer
  }
}

function isCurrent(step: Step): boolean {
  if (!step.dependencies || step.value === THREW || (step.isCall && step.isSuspect)) return false
  if (!step.isSuspect) return true
  for (const [dependency, version] of step.dependencies) {
    try {
      if ('compute' in dependency && !isCurrent(dependency)) run(dependency)
    } catch {
      return false
    }
    if (dependency.version !== version) return false
  }
  step.isSuspect = false
  return true
}

function resultOf(cache: Cache, step: Step): unknown {
  try {
    if (!isCurrent(step)) run(step)
    return step.value
  } finally {
    use(cache, step)
  }
}

function newStep(input: unknown, compute: () => unknown, isEqual: Step['isEqual']): Step {
  const unused = { value: undefined, version: 0, users: new Set<Step>(), usedIn: 0 }
  return { ...unused, input, compute, isEqual, isSuspect: false }
}

/**
 * Runs `compute`, unless it ran under this `key` with an equal `input` and nothing that it used has
 * changed. Apart from `input` and the config, it may use only the snapshot, other steps and tracked
 * objects: a read behind a memo that outlives the step is not seen. A result that `isEqual` to the
 * last is dropped for that one, and the steps that use it stay valid.
 */
export function step<T>(
  cache: Cache | undefined,
  key: string,
  input: unknown,
  compute: () => T,
  isEqual: (a: T, b: T) => boolean = Object.is,
): T {
  if (!cache || cache.isSingle) return compute()
  let known = cache.steps.get(key)
  if (!known) cache.steps.set(key, (known = newStep(input, compute, isEqual)))
  else if (!isDeepStrictEqual(known.input, input)) detach(known)
  known.input = input
  known.compute = compute
  return resultOf(cache, known) as T
}

let objects = 0
const idOf = memoizedWeakly<object, string>(() => `#${++objects}`)
const keyOf = (argument: unknown): string =>
  Object(argument) === argument ? idOf(argument as object) : `${typeof argument}${String(argument)}`

type Methods = Record<string, (...args: unknown[]) => unknown>

/**
 * Lets steps use an object that each build makes anew, such as an index of all sources. Each
 * distinct call to its functions is made once more on the new object, and only a different result
 * affects the steps that made it. Call the returned function inside a step, for a copy of its own.
 */
export function track<T extends object>(
  cache: Cache | undefined,
  name: string,
  object: T,
): () => T {
  if (!cache || cache.isSingle) return () => object
  const tracked = cache.tracked.get(name) ?? { object, calls: new Map<string, Step>() }
  cache.tracked.set(name, tracked)
  if (tracked.object !== object) {
    tracked.object = object
    for (const call of tracked.calls.values()) {
      call.isSuspect = true
      suspectUsers(call)
    }
  }
  const recording: Methods = {}
  for (const [method, value] of Object.entries(object)) {
    if (typeof value !== 'function') continue
    recording[method] = (...args) => {
      const key = [method, ...args.map(keyOf)].join('\0')
      let call = tracked.calls.get(key)
      if (!call) {
        const compute = () => (tracked.object as Methods)[method]!(...args)
        call = { ...newStep(undefined, compute, isDeepStrictEqual), isCall: true }
        tracked.calls.set(key, call)
      }
      return resultOf(cache, call)
    }
  }
  return () => ({ ...(tracked.object as T), ...recording })
}

export function isUnused(cache: Cache, { users, usedIn }: Dependency): boolean {
  return users.size === 0 && usedIn < cache.build
}

/** Forgets the steps that the last build did not need. */
export function dropUnusedSteps(cache: Cache): void {
  for (const steps of [cache.steps, ...[...cache.tracked.values()].map(({ calls }) => calls)]) {
    for (const [key, each] of steps) {
      if (!isUnused(cache, each)) continue
      detach(each)
      steps.delete(key)
    }
  }
}

/** A change of `settings`, which all steps may use unrecorded, makes them all run again. */
export function useSettings(cache: Cache, settings: string): void {
  if (cache.settings !== undefined && settings !== cache.settings) {
    for (const each of cache.steps.values()) detach(each)
    cache.trace.needsAll = false
  }
  cache.settings = settings
}
