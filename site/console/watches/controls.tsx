import type { VNode } from 'preact'
import { useRef } from 'preact/hooks'
import { countOf } from '../../../shared/platform/count-of.ts'
import { formatMoney } from '../format.ts'
import { DialogButton } from '../ui/form.tsx'
import { EditButton } from './edit.tsx'
import type { WatchProps } from './props.ts'
import { isRunning } from './status.tsx'

export function Controls({ api, watch, onChange }: WatchProps): VNode {
  const { watch_id: id, state, every, progress } = watch
  const price = formatMoney(watch.cost_per_run_usd)
  const setPaused = (paused: boolean) => () => api.watches.update(id, { paused })

  // A try whose reply was lost may have started a run, and a short one may be over already.
  const runsAtLastTry = useRef<number | null>(null)
  const run = async () => {
    const { runs, state } = await api.watches.get(id)
    const hasRun = state === 'running' || runs > (runsAtLastTry.current ?? runs)
    runsAtLastTry.current ??= runs
    if (!hasRun) await api.watches.run(id)
    runsAtLastTry.current = null
    return hasRun && <p>A run is under way, or has ended since your last try, so it was not started again.</p>
  }
  return (
    <>
      {state !== 'paused' && (
        <DialogButton label="Run now" submit={`Run for up to ${price}`} onSubmit={run} onDone={onChange}>
          <p>
            It asks the providers anew about {countOf(watch.subject_count, 'subject')}, and charges each verdict again.
          </p>
        </DialogButton>
      )}
      {state === 'paused' && (
        <DialogButton label="Resume" look="primary" submit="Resume watch" onSubmit={setPaused(false)} onDone={onChange}>
          <p>
            It goes on with {countOf(progress.pending, 'waiting check')}, and a run that is due starts at once. A whole
            run costs up to {price}.
          </p>
        </DialogButton>
      )}
      {(isRunning(watch) || (state === 'idle' && every !== 'once')) && (
        <DialogButton label="Pause" submit="Pause watch" onSubmit={setPaused(true)} onDone={onChange}>
          <p>Checks that are under way still end. It starts no others until you resume it.</p>
        </DialogButton>
      )}
      <button type="button" onClick={() => location.assign(`#watches/${id}/add`)}>
        Add subjects
      </button>
      <EditButton api={api} watch={watch} onChange={onChange} />
      <DialogButton
        label="Delete"
        title="Delete this watch?"
        submit="Delete watch"
        isDestructive
        onSubmit={() => api.watches.delete(id)}
        onDone={() => location.replace('#watches')}
      >
        <p>This erases {countOf(watch.subject_count, 'subject')} and all their findings. It cannot be undone.</p>
      </DialogButton>
    </>
  )
}
