/** Integer millionths of a US dollar. It is also USDC's atomic unit. */
export type Micros = number

export function usd(dollars: number): Micros {
  return Math.round(dollars * 1e6)
}

export function toUsd(amount: Micros): number {
  return amount / 1e6
}

/** Two decimals, or as many more as the amount needs. */
export function formatUsd(amount: Micros): string {
  return toUsd(amount)
    .toFixed(6)
    .replace(/0{1,4}$/, '')
}
