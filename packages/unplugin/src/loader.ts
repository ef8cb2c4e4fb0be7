// The webpack and Rspack loader that serves the virtual module.
import type { LoaderContext } from 'webpack'

/** By compiler. Loader options would do, but must be serialisable in a request. */
export const moduleCodes = new WeakMap<object, () => string>()

export default function load(this: LoaderContext<unknown>): string {
  // The session knows when the sources change; webpack's cache does not.
  this.cacheable(false)
  return moduleCodes.get(this._compiler!.root)!()
}
