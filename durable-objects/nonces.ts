import { DurableObject } from 'cloudflare:workers'
import type { Env } from '../shared/platform/env.ts'

export class NonceObject extends DurableObject<Env> {}
