import type { Build } from '../../cli/runtime/build.ts'

/** Ways to break billing in the bundled scripts, to show that the soak notices. Each names what must be reported. */
export const sabotages = {
  'double-charge': {
    // The till no longer finds the answer that an idempotency key has bought.
    find: /LEFT JOIN answers ON /g,
    put: 'LEFT JOIN answers ON false AND ',
    reported: 'charged twice',
  },
  'skipped-annulment': {
    find: /async function annulCharge\(.*\) \{/g,
    put: '$& return;',
    reported: 'error stays charged',
  },
  'unbounded-free-work': {
    find: /function getRestraints\(tallies.*\) \{/g,
    put: '$& return;',
    reported: 'free work unbounded',
  },
  'forgetful-watch': {
    // After a crash a watch no longer finds the answers that it has paid for.
    find: /answerId: getAnswerId\(.*\),/g,
    put: 'answerId: crypto.randomUUID(),',
    reported: 'watch charged wrongly',
  },
  'lost-events': {
    find: /async function resendEvents\(.*\) \{/g,
    put: '$& return;',
    reported: 'event undelivered',
  },
}
export type Sabotage = keyof typeof sabotages

export function applySabotage(build: Build, name: Sabotage): Build {
  const { find, put } = sabotages[name]
  const workers = build.workers.map((worker) => ({ ...worker, script: worker.script.replace(find, put) }))
  if (workers.every(({ script }, index) => script === build.workers[index]?.script)) {
    throw new Error(`The sabotage ${name} fits no Worker's code any more.`)
  }
  return { ...build, workers }
}
