import type { CheckBinding } from '../../checks/check.ts'
import { rankFindings } from '../../checks/finding.ts'
import { type KnownLookalike, type SeenIn, toLookalikeFinding } from '../../checks/infrastructure/domain/finding.ts'
import { RESEMBLANCES } from '../../engines/lookalikes/resemblance.ts'
import { parseHostname } from '../../identifiers/domain.ts'
import { InvalidValue } from '../../identifiers/invalid.ts'
import type { Env, WaitUntil } from '../../platform/env.ts'
import { findUnreported, reportFindings } from '../brands.ts'
import { takeTurns } from './fair-order.ts'
import { lookUpHosts } from './look-up.ts'
import type { Match, WatchedBrands } from './watched-brands.ts'

export type StreamBinding = CheckBinding | 'WATCHES'

interface Hit extends Match {
  host: string
  seenIn: SeenIn
  /** Where exactly it was seen. */
  place: Record<string, string | number>
}

const MOST_HELD = 5000
/** In one sync. The rest are held against the corpus only, so that a flood does not hold up the feed. */
const MOST_ENRICHED = 100
/** Nearly every name is already in its normal form, which this tells much sooner than the parser. */
const NORMAL_HOST = /^(?=.{1,253}$)([a-z0-9_][a-z0-9_-]{0,62}\.)+[a-z][a-z0-9-]{1,62}$/

/** The names of one sync that resemble a watched brand, on their way to becoming findings. */
export class Hits {
  readonly #env: Env<StreamBinding>
  readonly #brands: WatchedBrands
  readonly #waitUntil: WaitUntil
  /** By watch and host. */
  readonly #held = new Map<string, Hit>()
  #mayEnrich = MOST_ENRICHED

  constructor(env: Env<StreamBinding>, brands: WatchedBrands, waitUntil: WaitUntil) {
    this.#env = env
    this.#brands = brands
    this.#waitUntil = waitUntil
  }

  get isFull(): boolean {
    return this.#held.size >= MOST_HELD
  }

  /** Matches the names of one certificate or record, and returns how many of them were host names. */
  add(names: string[], seenIn: SeenIn, place: Hit['place'] = {}): number {
    const hosts = new Set(names.flatMap(toHost))
    for (const host of hosts) {
      if (host.startsWith('www.') && hosts.has(host.slice(4))) continue
      for (const match of this.#brands.match(host)) {
        const key = `${match.brand.watchId} ${host}`
        const earlier = this.#held.get(key)
        if (!earlier || byPlainness(match, earlier) < 0) this.#held.set(key, { ...match, host, seenIn, place })
      }
    }
    return hosts.size
  }

  /** Stores what is held. A cursor may move past those names only after this, and repeating it does no harm. */
  async report(): Promise<void> {
    const byWatch = Map.groupBy(this.#held.values(), ({ brand }) => brand.watchId)
    this.#held.clear()
    const news = await Promise.all([...byWatch.values()].map((hits) => this.#keepNews(hits.sort(byPlainness))))
    const hosts = [...new Set(takeTurns(news).map(({ host }) => host))]
    if (hosts.length === 0) return

    const enriched = Math.min(this.#mayEnrich, hosts.length)
    this.#mayEnrich -= enriched
    const known = await lookUpHosts(this.#env, hosts, enriched, this.#waitUntil)
    await Promise.all(news.map((hits) => this.#store(hits, known)))
  }

  /** A listing is news even of a host that the watch knows, whose finding it makes more severe. */
  async #keepNews(hits: Hit[]): Promise<Hit[]> {
    const [first] = hits
    if (!first || first.seenIn === 'corpus') return hits
    const hosts = hits.map(({ host }) => host)
    const unreported = new Set(await findUnreported(this.#env, first.brand, hosts))
    return hits.filter(({ host }) => unreported.has(host))
  }

  async #store(hits: Hit[], known: Map<string, KnownLookalike>): Promise<void> {
    for (const [brand, own] of Map.groupBy(hits, (hit) => hit.brand)) {
      const findings = own.map(({ host, seenIn, place, how, term, found }) => {
        const finding = toLookalikeFinding({ domain: host, ...known.get(host), technique: how }, seenIn)
        return { ...finding, evidence: { ...finding.evidence, resembles: term, matched: found, ...place } }
      })
      await reportFindings(this.#env, brand, rankFindings(findings))
    }
  }
}

function byPlainness(a: Match, b: Match): number {
  return RESEMBLANCES.indexOf(a.how) - RESEMBLANCES.indexOf(b.how)
}

/** A wildcard stands for the name under which it lies. */
function toHost(name: string): string[] {
  const host = name.replace(/^\*\./, '')
  try {
    return [NORMAL_HOST.test(host) ? host : parseHostname(host)]
  } catch (error) {
    if (error instanceof InvalidValue) return []
    throw error
  }
}
