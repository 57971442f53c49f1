import { bulkIoc } from './bulk-ioc.ts'
import { iocPivot } from './ioc-pivot.ts'
import { techStackCve } from './tech-stack-cve.ts'
import { threatActor } from './threat-actor.ts'

export const intelChecks = [bulkIoc, iocPivot, threatActor, techStackCve] as const
