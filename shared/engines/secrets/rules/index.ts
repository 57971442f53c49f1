import type { Rule } from '../rule.ts'
import { aiRules } from './ai.ts'
import { businessRules } from './business.ts'
import { cloudRules } from './cloud.ts'
import { developmentRules } from './development.ts'
import { generalRules } from './general.ts'
import { genericRules } from './generic.ts'
import { messagingRules } from './messaging.ts'
import { monitoringRules } from './monitoring.ts'
import { paymentRules } from './payments.ts'

export const rules: Rule[] = [
  ...aiRules,
  ...cloudRules,
  ...monitoringRules,
  ...developmentRules,
  ...paymentRules,
  ...messagingRules,
  ...businessRules,
  ...generalRules,
  ...genericRules,
]
