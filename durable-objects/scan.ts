import { DurableObject } from 'cloudflare:workers'
import type { Env } from '../shared/platform/env.ts'

export class ScanObject extends DurableObject<Env> {}
