import { sha256Hex } from '../../platform/vault.ts'
import { findBrandMarks } from './brands.ts'
import { listHosts, toEndpoint } from './endpoints.ts'
import { type PageElement, readPage } from './page.ts'
import { getProfile, type Profile } from './profile.ts'
import { readScript } from './script.ts'
import { getSkeleton } from './skeleton.ts'

export interface Fingerprint {
  id: string
  /** Null for a page with too little in it to tell it from others. It never matches. */
  profile: Profile | null
  elementCount: number
  /** False when only the start of the page was read, or a list of signals reached its limit. */
  complete: boolean
  signals: {
    dom_skeleton_hash: string
    script_hashes: string[]
    form_action_hosts: string[]
    exfil_endpoints: string[]
    brand_marks: string[]
  }
}

const MOST_SIGNALS = 50
/** A bare form with two fields and a button has four. */
const FEWEST_PARTS = 6
const TOKENS_PER_PART = 10
/** In tokens. Shorter scripts are idioms, and longer ones libraries. */
const OWN_SCRIPT = { shortest: 20, longest: 5000 }
const ANALYTICS = /\b(?:dataLayer|GoogleAnalyticsObject|fbq|_paq)\b/
const JAVASCRIPT = /^\s*$|script|module/i

/** Takes the fingerprint of a page. `pageUrl`, where known, resolves the relative addresses in it. */
export async function takeFingerprint(html: string, pageUrl?: string): Promise<Fingerprint> {
  const page = await readPage(html)
  const { elements } = page
  const skeleton = getSkeleton(elements)
  const scripts = elements
    .filter(isInlineScript)
    .map(({ code }) => summariseScript(code))
    .filter(({ size }) => size > 0)
  const ownScripts = scripts.flatMap(({ ownShape }) => (ownShape ? [ownShape] : []))

  const skeletonHash = sha256Hex(skeleton.join('\n'))
  const scriptHashes = scripts.map(({ hash }) => hash)
  const actions = toEndpoints(elements.flatMap(getFormTargets), pageUrl)
  const scripted = [...scripts.flatMap(({ targets }) => targets), ...elements.flatMap(getHandlerTargets)]
  const endpoints = [...new Set([...actions, ...toEndpoints(scripted, pageUrl)])]
  const parts = countVisibleParts(skeleton) + ownScripts.reduce((sum, { length }) => sum + length / TOKENS_PER_PART, 0)
  return {
    id: `kit_${sha256Hex([skeletonHash, ...scriptHashes].join('\n'))}`,
    profile: parts >= FEWEST_PARTS ? getProfile(elements, skeleton, ownScripts) : null,
    elementCount: elements.length,
    complete: page.complete && Math.max(scriptHashes.length, endpoints.length) <= MOST_SIGNALS,
    signals: {
      dom_skeleton_hash: skeletonHash,
      script_hashes: scriptHashes.slice(0, MOST_SIGNALS),
      form_action_hosts: listHosts(actions).slice(0, MOST_SIGNALS),
      exfil_endpoints: endpoints.slice(0, MOST_SIGNALS),
      brand_marks: findBrandMarks(page),
    },
  }
}

function isInlineScript({ code, attributes }: PageElement): boolean {
  return code !== '' && JAVASCRIPT.test(attributes.get('type') ?? '')
}

function summariseScript(code: string) {
  const { shape, targets } = readScript(code)
  const size = shape.length
  const isOwn = size >= OWN_SCRIPT.shortest && size <= OWN_SCRIPT.longest && !ANALYTICS.test(code)
  return { size, targets, hash: sha256Hex(shape.join(' ')), ownShape: isOwn ? shape : null }
}

function countVisibleParts(skeleton: string[]): number {
  return skeleton.filter((token) => !/^(meta|title|link|style|script|noscript|base)\b/.test(token)).length
}

function getFormTargets({ tag, attributes }: PageElement): string[] {
  const target = attributes.get(tag === 'form' ? 'action' : 'formaction')
  return target ? [target] : []
}

function getHandlerTargets({ attributes }: PageElement): string[] {
  return [...attributes].flatMap(([name, code]) => (name.startsWith('on') ? readScript(code).targets : []))
}

function toEndpoints(targets: string[], pageUrl?: string): string[] {
  const endpoints = new Set<string>()
  for (const target of new Set(targets)) {
    const endpoint = toEndpoint(target, pageUrl)
    if (endpoint && endpoints.add(endpoint).size > MOST_SIGNALS) break
  }
  return [...endpoints]
}
