import { markDelivered } from '../../shared/billing/metering.ts'
import type { Env } from '../../shared/platform/env.ts'

export async function deliverEvents(env: Env, ids: string[]): Promise<void> {
  await markDelivered(env, ids)
}
