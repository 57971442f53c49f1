import { expect, test } from 'vitest'
import { getProviderNeed, getTermsWarning, type Provider, providers } from './sources.ts'

test.each([
  [{}, 'hudsonrock certspotter goplus'],
  [{ COMMERCIAL_USE: 'true', HIBP_API_KEY: 'set', GOPLUS_APP_KEY: 'set' }, 'hibp hudsonrock certspotter goplus'],
  [{ COMMERCIAL_USE: 'true', CERTSPOTTER_API_KEY: 'set', LICENSED_SOURCES: 'GoPlus' }, 'hudsonrock'],
  [{ COMMERCIAL_USE: 'false' }, ''],
])('with %j the warnings are for "%s", which stay on', (settings, expected) => {
  const warned = (Object.keys(providers) as Provider[]).filter((name) => getTermsWarning(name, settings))
  expect(warned.join(' ')).toBe(expected)
  expect(warned.filter((name) => getProviderNeed(name, settings))).toEqual([])
})
