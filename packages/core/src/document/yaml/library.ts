import type * as Yaml from 'yaml'
import { lazyModule } from '../../model/lazy.ts'

export const yaml = lazyModule<typeof Yaml>('yaml')
