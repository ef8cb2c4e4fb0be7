import { install } from './install.js'
import { CLIENTS } from './recipes/index.js'
import { SELECTED_CLIENTS } from './selection.js'

export function setup() {
  for (const name of SELECTED_CLIENTS) install(CLIENTS[name].program)
}
