import type {
  ChangedWatch,
  CreatedWatch,
  Finding,
  FindingQuery,
  NewWatch,
  OpenDay,
  Watch,
  WatchChange,
  WatchResult,
} from './types.ts'

export interface WatchMethods {
  watches: {
    /** However often it has to be sent, it makes one watch. Give your own key to have that across restarts too. */
    create(watch: NewWatch, options?: { idempotencyKey?: string }): Promise<CreatedWatch>
    get(watchId: string): Promise<Watch>
    list(): Promise<Watch[]>
    update(watchId: string, change: WatchChange): Promise<ChangedWatch>
    /** Starts a run that asks the providers anew, unless one is under way. With `retry`, only what got no verdict is asked. */
    run(watchId: string, options?: { retry?: boolean }): Promise<Watch>
    delete(watchId: string): Promise<{ watch_id: string; deleted: true }>
    /** The latest result of each pair of subject and check. */
    results(
      watchId: string,
      page?: { limit?: number; cursor?: string | null },
    ): Promise<{ results: WatchResult[]; next_cursor: string | null }>
  }
  findings: {
    /** The worst first. */
    list(query?: FindingQuery): Promise<{ findings: Finding[]; next_cursor: string | null }>
    update(
      findingIds: string[],
      status: 'open' | 'acknowledged' | 'dismissed',
    ): Promise<{ updated: number; skipped: string[] }>
    /** How many were open at the end of each UTC day. */
    history(query?: { watch_id?: string; days?: number }): Promise<OpenDay[]>
  }
}

export function createWatchMethods(
  post: <Data>(path: string, body?: object, isRepeatable?: boolean) => Promise<Data>,
  postOnce: <Data>(path: string, body: object, idempotencyKey?: string) => Promise<Data>,
): WatchMethods {
  return {
    watches: {
      create: (watch, { idempotencyKey } = {}) => postOnce('/v1/watches/create', watch, idempotencyKey),
      get: (watchId) => post('/v1/watches/get', { watch_id: watchId }),
      list: async () => (await post<{ watches: Watch[] }>('/v1/watches/list')).watches,
      update: (watchId, change) => post('/v1/watches/update', { ...change, watch_id: watchId }),
      // A short run may be over by the time of a retry, which would then pay for a second.
      run: (watchId, options) => post('/v1/watches/run', { ...options, watch_id: watchId }, false),
      delete: (watchId) => post('/v1/watches/delete', { watch_id: watchId }, false),
      results: (watchId, page) => post('/v1/watches/results', { ...page, watch_id: watchId }),
    },
    findings: {
      list: (query) => post('/v1/findings/list', query),
      update: (findingIds, status) => post('/v1/findings/update', { finding_ids: findingIds, status }),
      history: async (query) => (await post<{ days: OpenDay[] }>('/v1/findings/history', query)).days,
    },
  }
}
