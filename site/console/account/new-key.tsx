import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { KeyRestrictions } from '../../../client/index.ts'
import { Input } from '../ui/form.tsx'

const ACCESS = { all: 'Everything, as the account itself', some: 'Only what I choose' }
const RIGHTS = { feeds: 'Read TAXII and MISP', manage: 'Manage keys, payments, the webhook and reports' }

export function NewKeyFields(): VNode {
  const [access, setAccess] = useState('all')
  return (
    <>
      <Input label="Label" name="label" hint="Where it will be used, such as staging." />
      <Input label="Access" name="access" choices={ACCESS} initial="all" onValue={setAccess} />
      {access === 'some' && (
        <>
          <Input
            label="Checks"
            name="checks"
            hint="Such as: breach, infostealer. Write none for no check, or nothing for all."
          />
          <Input label="Monthly limit in US dollars" name="limit" type="money" hint="At list prices. Optional." />
          <Input label="Expires" name="expires" type="date" hint="At the start of that day, UTC. Optional." />
          <fieldset class="ticks">
            <legend>It may also</legend>
            {Object.entries(RIGHTS).map(([right, title]) => (
              <label key={right}>
                <input type="checkbox" name={right} />
                <span>{title}</span>
              </label>
            ))}
          </fieldset>
        </>
      )}
    </>
  )
}

export function readRestrictions({
  access,
  checks,
  limit,
  expires,
  feeds,
  manage,
}: Record<string, string>): KeyRestrictions {
  if (access !== 'some') return {}
  const names = checks?.toLowerCase().split(/[\s,]+/) ?? []
  return {
    checks: checks ? names.filter((name) => name && name !== 'none') : null,
    monthly_limit_usd: limit ? Number(limit) : null,
    expires_at: expires || null,
    feeds: Boolean(feeds),
    manage: Boolean(manage),
  }
}
