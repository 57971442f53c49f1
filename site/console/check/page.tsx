import type { VNode } from 'preact'
import { useEffect, useMemo, useRef, useState } from 'preact/hooks'
import { connectCustomer } from '../api.ts'
import { useLoad } from '../hooks.ts'
import { Result } from '../result/result.tsx'
import { Loaded, Page } from '../ui/layout.tsx'
import { OfferList } from './offer-list.tsx'
import { listOffers, type Offer, toBody } from './offers.ts'
import { PasteBox } from './paste-box.tsx'
import { Curl, RequestCard } from './request.tsx'
import { type Run, runCheck } from './run.ts'
import { readSubject } from './subject.ts'

interface CheckPageProps {
  apiKey: string
  /** Shown in place of the button until there is a key. */
  signIn: VNode
  onCharged(): void
}

export function CheckPage({ apiKey, signIn, onCharged }: CheckPageProps): VNode {
  const checks = useLoad(() => connectCustomer('').listChecks())
  const [text, setText] = useState('')
  const [chosen, setChosen] = useState('')
  /** What was typed into each check's own fields. */
  const [typed, setTyped] = useState<Record<string, Record<string, string>>>({})
  /** By the whole request, so that no answer is ever shown beside another question. */
  const [runs, setRuns] = useState<Record<string, Run>>({})
  const columns = useRef<HTMLDivElement>(null)
  const find = (selector: string) => columns.current?.querySelector<HTMLElement>(selector)

  const items = useMemo(() => readSubject(text), [text])
  const offers = useMemo(() => listOffers(checks.data ?? [], items), [checks.data, items])
  const offer = offers.find(({ check }) => check.name === chosen) ?? offers[0]
  const getBody = (one: Offer) => toBody(one, typed[one.check.name])
  const getId = (one: Offer) => one.check.name + JSON.stringify(getBody(one))
  const run = offer && runs[getId(offer)]

  // On a narrow screen the answer is below the fold.
  useEffect(() => {
    if (run?.stage === 'calling') find('.verdict')?.scrollIntoView({ block: 'nearest' })
  }, [run?.stage])

  // Signing in removes the form that had the focus.
  const hadKey = useRef(Boolean(apiKey))
  useEffect(() => {
    if (apiKey && !hadKey.current) find('[data-run]')?.focus()
    hadKey.current = Boolean(apiKey)
  }, [apiKey])

  const paste = (next: string) => {
    setText(next)
    setTyped({})
  }
  const start = (one: Offer) => {
    if (!apiKey || (run && run.stage !== 'ended')) return
    const id = getId(one)
    runCheck({ apiKey, name: one.check.name, body: getBody(one), earlier: run }, (next) => {
      setRuns((all) => ({ ...all, [id]: next }))
      if (next.stage !== 'calling') onCharged()
    })
  }
  const renderOffer = (one: Offer) => {
    const { name } = one.check
    return (
      <div class="stack" key={name + text}>
        <RequestCard
          offer={one}
          typed={typed[name]}
          run={run}
          signIn={apiKey ? undefined : signIn}
          onType={(field, value) => setTyped((all) => ({ ...all, [name]: { ...all[name], [field]: value } }))}
          onRun={() => start(one)}
        />
        <Result run={run} />
        <Curl path={one.check.path} body={getBody(one)} />
      </div>
    )
  }

  return (
    <Page title="Check">
      <PasteBox text={text} items={items} onText={paste} onEnter={() => find('input:checked')?.focus()} />
      <Loaded from={checks}>
        {() =>
          offer ? (
            <div class="columns" ref={columns}>
              <OfferList
                offers={offers}
                chosen={offer}
                isAll={items.length === 0}
                getRun={(one) => runs[getId(one)]}
                onChoose={setChosen}
                onEnter={() => (apiKey ? find('[data-run]')?.click() : find('[name=credential]')?.focus())}
              />
              {renderOffer(offer)}
            </div>
          ) : (
            <p class="empty">No check takes all of these at once. Paste fewer, or only one kind.</p>
          )
        }
      </Loaded>
    </Page>
  )
}
