import { expect, test } from 'vitest'
import { PLAN_NAMES } from '../accounts/plans.ts'
import { ALL_RIGHTS } from '../accounts/rights.ts'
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
  expect(PLAN_NAMES.filter((plan) => may({ plan, rights: ALL_RIGHTS }, action))).toEqual(allowed)
})

test.each([
  [{ checks: ['breach'], feeds: false, manage: false }, ['read', { check: 'breach' }]],
  [{ checks: [], feeds: true, manage: false }, ['read', 'feeds']],
  [{ checks: [], feeds: false, manage: true }, ['read', 'manage', 'share']],
])('a key with %j may do only %j', (rights, allowed) => {
  const actions = ['read', 'manage', 'share', 'feeds', { check: 'breach' }, { check: 'domain' }]
  expect(actions.filter((action) => may({ plan: 'intel_999', rights }, action))).toEqual(allowed)
})
