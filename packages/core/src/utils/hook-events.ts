// What a hook can do on an event, as both the build and the launcher decide it.
import type { LauncherEvent, NativeEvent, Protocol } from '../types/hooks.ts'

export function canBlockOn(event: LauncherEvent): boolean {
  return event.startsWith('pre-') && event !== 'pre-session'
}

/** Whether the client puts a hook's question to the user. */
export function asksUser({ replies, adapterAsks }: Protocol): boolean {
  return Boolean(replies ? replies.ask : adapterAsks)
}

/** Reads an entry of `Events`. Without one, the name is empty. */
export function nativeEvent(entry = ''): NativeEvent {
  const [name = '', matcher] = entry.split(' ')
  return { name: name.replace('~', ''), matcher, isApproximate: name.startsWith('~') }
}
