import type { Duty } from './duty.ts'

export const corpusDuty: Duty = { handlers: {}, tasks: [] }
