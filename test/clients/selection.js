import path from 'node:path'
import { CLIENTS } from './recipes/index.js'

export const PLAYGROUND = path.resolve(import.meta.dirname, '../../playground')
export const SOURCES = process.env.TEST_SOURCES || PLAYGROUND
export const SELECTED_CLIENTS = process.env.TEST_CLIENTS
  ? process.env.TEST_CLIENTS.split(',')
  : Object.keys(CLIENTS)
