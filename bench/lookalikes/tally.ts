/** Nothing enters a table unless this many brands show it. */
const FEWEST_BRANDS = 2

/** Weighted sightings by key, which remembers how many brands each key was seen with. */
export class Tally {
  readonly #entries = new Map<string, { weight: number; brands: Set<string> }>()

  add(key: string, brand: string, weight: number): void {
    const entry = this.#entries.get(key) ?? { weight: 0, brands: new Set() }
    entry.weight += weight
    entry.brands.add(brand)
    this.#entries.set(key, entry)
  }

  get(key: string): number {
    return this.#entries.get(key)?.weight ?? 0
  }

  countBrands(key: string): number {
    return this.#entries.get(key)?.brands.size ?? 0
  }

  listShared(): string[] {
    return [...this.#entries.keys()].filter((key) => this.countBrands(key) >= FEWEST_BRANDS).sort()
  }
}
