export const VIRTUAL_ID = 'virtual:agentmill'

/** By Rollup's convention, the prefix keeps other plugins away from the module. */
export const RESOLVED_VIRTUAL_ID = `\0${VIRTUAL_ID}`
