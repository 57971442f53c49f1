import { cleanCorpus } from '../../shared/corpus/clean.ts'
import { reviewIndicators } from '../../shared/corpus/indicators/review.ts'
import { maintainCorpus } from '../../shared/corpus/indicators/upkeep.ts'
import type { BackgroundWork } from './background-work.ts'

export const corpusWork: BackgroundWork = {
  handlers: {},
  tasks: [maintainCorpus, reviewIndicators, cleanCorpus],
}
