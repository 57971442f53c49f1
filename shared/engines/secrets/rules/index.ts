import type { Rule } from '../rule.ts'
import { aiRules } from './ai.ts'
import { businessRules } from './business.ts'
import { cloudRules } from './cloud.ts'
import { developmentRules } from './development.ts'
import { generalRules } from './general.ts'

export const rules: Rule[] = [...aiRules, ...cloudRules, ...developmentRules, ...businessRules, ...generalRules]
