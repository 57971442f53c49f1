import { expect, test } from 'vitest'
import { PLAN_NAMES } from '../accounts/plans.ts'
import { authorise } from './principal.ts'

function may(principal: any, action: any): boolean {
  try {
    return authorise(principal, action) === principal
  } catch (error: any) {
    expect(error).toMatchObject({ status: 403, code: 'forbidden' })
    return false
  }
}

test.each([
  ['read', PLAN_NAMES],
  ['manage', PLAN_NAMES],
  [{ check: 'breach' }, PLAN_NAMES],
  ['share', ['intel_499', 'intel_999', 'agentic_bundle']],
  ['feeds', ['intel_499', 'intel_999']],
])('%j is open to %j', (action, allowed) => {
  expect(PLAN_NAMES.filter((plan) => may({ plan }, action))).toEqual(allowed)
})
