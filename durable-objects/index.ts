export { NonceObject } from './nonces.ts'
export { OpenCapObject } from './open-cap.ts'
export { ProviderBudgetObject } from './provider-budget.ts'
export { ScanObject } from './scan.ts'
export { TillObject } from './till.ts'
export { WebhookObject } from './webhook.ts'

/** The objects are reached only through their bindings. */
export default { fetch: (): Response => new Response(null, { status: 404 }) }
