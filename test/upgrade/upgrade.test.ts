// The release writes, today's code reads. docs/testing.md says how to add a case.
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { lockState } from '../../cli/runtime/lock.ts'
import { settingDefinitions } from '../../shared/platform/settings.ts'
import { accountCases } from './cases/accounts.ts'
import { checkCases } from './cases/checks.ts'
import { leakSiteCases } from './cases/leak-sites.ts'
import { monitoringCases } from './cases/monitoring.ts'
import { reviewCases } from './cases/review.ts'
import { underWayCases } from './cases/under-way.ts'
import { findBreaks } from './openapi.ts'
import { hasRelease, NO_RELEASE, RELEASE } from './release.ts'
import { startRelease, type Upgrade } from './upgrade.ts'

/** They are written in this order and read in the reverse, so that what lapses soonest waits least. */
const cases = Object.entries({
  ...reviewCases,
  ...accountCases,
  ...monitoringCases,
  ...leakSiteCases,
  ...checkCases,
  ...underWayCases,
})

describe(`after an upgrade from ${RELEASE}`, () => {
  const cleanUp = new AsyncDisposableStack()
  const expectations = new Map<string, () => Promise<void>>()
  let service: Upgrade

  beforeAll(async () => {
    if (!hasRelease && process.env.CI === 'true') throw new Error(NO_RELEASE)
    if (!hasRelease) return
    service = await startRelease(cleanUp)
    for (const [name, write] of cases) {
      const fail = (cause: unknown) => () => Promise.reject(new Error('The release could not write this.', { cause }))
      expectations.set(name, await write(service).catch(fail))
    }
    await service.upgrade()
  })
  beforeEach(({ skip }) => skip(!hasRelease, NO_RELEASE))
  afterAll(() => cleanUp.disposeAsync())

  for (const [name] of cases.toReversed()) test(name, () => (expectations.get(name) ?? expect.unreachable)())

  test('none of that has logged an error', () => {
    expect(service.logs).not.toEqual([])
    expect(service.logs.filter((line) => /"frames":|Uncaught/.test(line))).toEqual([])
  })

  test('every route, status and field of the OpenAPI document is still offered', async () => {
    expect(findBreaks(service.document, await (await fetch(`${service.url}/openapi.json`)).json())).toEqual([])
  })

  test('every setting is still known, and a secret is still one', () => {
    const released = Object.entries<any>(service.load('shared/platform/settings.ts').settingDefinitions)
    const kept = released.map(([name, { secret }]) => [name, secret ? { secret } : expect.anything()])
    expect(settingDefinitions).toMatchObject(Object.fromEntries(kept))
  })

  test("the release and today's code each keep off a state folder that the other holds", async () => {
    const lockAsReleased = service.load('cli/runtime/lock.ts').lockState
    for (const [first, second] of [
      [lockAsReleased, lockState],
      [lockState, lockAsReleased],
    ]) {
      const lock = await first(service.stateDir)
      await expect(second(service.stateDir)).rejects.toThrow(`Another service (process ${process.pid}) uses`)
      lock.release()
    }
  })
})
