import { describe, expect, test } from 'vitest'
import { catalogue } from '../../shared/checks/catalogue.ts'
import { cast } from '../../simulator/cast.ts'
import { useStack } from '../support/use-stack.ts'

const stack = useStack({ seed: true })

const SUBJECTS = {
  email: [cast.exposedEmail, cast.cleanEmail],
  phone: [cast.swappedPhone, cast.cleanPhone],
  domain: [cast.exposedDomain, cast.cleanDomain],
  wallet: [cast.sanctionedWallet, `0x${'c1'.repeat(20)}`],
}

const reverseLists = (data: object) =>
  JSON.parse(JSON.stringify(data), (_, value) => (Array.isArray(value) ? value.toReversed() : value))

describe.each(catalogue.filter(({ watch }) => watch))('$name', ({ name, watch, findings }) => {
  const ask = async (subject?: string) =>
    (await (await stack.createCustomer()).check(name, watch?.toRequest(subject ?? '') as object)).data
  const [exposed, clean] = SUBJECTS[watch?.subject ?? 'email']

  test('a flagged answer has findings and advice, whose keys do not depend on the order of its lists', async () => {
    const data = await ask(exposed)
    const found = findings?.(data) ?? []
    const keys = found.map(({ key }) => key)
    expect(data.outcome).toBe('flagged')
    expect(keys.length).toBeGreaterThan(0)
    expect(new Set(keys).size).toBe(keys.length)
    expect(new Set(findings?.(reverseLists(data)).map(({ key }) => key))).toEqual(new Set(keys))
    for (const { title, action } of found) expect(`${title}|${action}`).toMatch(/^(?!.*(undefined|null)).+[^.]\|.+\.$/)
    expect(data.recommendation ?? data.action_required ?? data.results[0].recommendation).toMatch(/\.$/)
  })

  test('a clean answer has none', async () => {
    // The clean domain has the exposed one's name, and so its lookalikes.
    const data = await ask(name === 'domain' ? 'quietbrand.org' : clean)
    expect([data.outcome, findings?.(data)]).toEqual(['clean', []])
  })
})
