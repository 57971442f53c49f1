export const PLAN_NAMES = ['personal', 'intel_499', 'intel_999', 'agentic_bundle'] as const
export type PlanName = (typeof PLAN_NAMES)[number]

/** Of two plans, an account has the one that comes first here. */
export const PLANS_BEST_FIRST: PlanName[] = ['intel_999', 'agentic_bundle', 'intel_499', 'personal']

export interface Plan {
  /** Metered calls that it covers in a UTC month. */
  monthlyCalls: number
  /** Opens the TAXII and MISP feeds. */
  intelAccess: boolean
  /** Whether calls past the plan and the credits go to a card on file. */
  overflowsToCard: boolean
}

export const plans: Record<PlanName, Plan> = {
  personal: { monthlyCalls: 0, intelAccess: false, overflowsToCard: true },
  intel_499: { monthlyCalls: 10_000, intelAccess: true, overflowsToCard: false },
  intel_999: { monthlyCalls: Number.POSITIVE_INFINITY, intelAccess: true, overflowsToCard: false },
  agentic_bundle: { monthlyCalls: Number.POSITIVE_INFINITY, intelAccess: false, overflowsToCard: false },
}
