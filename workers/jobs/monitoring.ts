import type { Duty } from './duty.ts'

export const monitoringDuty: Duty = { handlers: {}, tasks: [] }
