import {
  getDocument,
  getWorkspacePage,
  listDocuments,
  searchWorkspaces,
  WORKSPACES_PER_PAGE,
  type Workspace,
} from '../../../providers/postman.ts'
import { leftUnread } from '../../../providers/published-files.ts'
import { type Reading, valueOrNull } from '../../../verdicts/reading.ts'
import { type Artifact, type Discover, getTie } from './source.ts'

const MOST_WORKSPACES = 2 * WORKSPACES_PER_PAGE

export const discoverPostman: Discover = async (context, owner) => {
  const workspaces: Workspace[] = []
  const readings: Reading<unknown>[] = []
  for (let from = 0; workspaces.length === from; from += WORKSPACES_PER_PAGE) {
    const page = from < MOST_WORKSPACES ? await searchWorkspaces(context, owner.domain, from) : leftUnread('postman')
    readings.push(page)
    if (page.ok) workspaces.push(...page.value)
  }

  const artifacts = workspaces.map((workspace): Artifact => {
    const repo = `${workspace.publisherHandle}/${workspace.slug}`
    const read: Artifact['read'] = async (visit) => {
      visit('description', toLines(workspace).join('\n'))
      const paths = await listDocuments(context, workspace)
      const gaps: Reading<unknown>[] = []
      for (const path of valueOrNull(paths) ?? []) {
        const document = await getDocument(context, path)
        if (document.ok) visit(path, toLines(document.value).join('\n'))
        else gaps.push(document)
      }
      return [paths, ...gaps]
    }
    return { repo, url: getWorkspacePage(workspace), tie: getTie(owner, repo), read }
  })
  return { artifacts, readings }
}

/** Every string in a document. Headers and variables are `{key, value}`, which the engine must see as an assignment. */
function toLines(document: object): string[] {
  const lines: string[] = []
  const pending: unknown[] = [document]
  for (const node of pending) {
    if (typeof node === 'string') lines.push(node)
    if (typeof node !== 'object' || node === null) continue
    if ('key' in node && 'value' in node && typeof node.key === 'string' && typeof node.value === 'string')
      lines.push(`${node.key}=${node.value}`)
    for (const child of Object.values(node)) pending.push(child)
  }
  return lines
}
