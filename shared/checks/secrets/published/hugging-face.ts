import {
  getHubFile,
  getHubFileUrl,
  HUB_KINDS,
  type HubRepo,
  listHubFiles,
  listHubRepos,
} from '../../../providers/hugging-face.ts'
import type { ProviderContext } from '../../../providers/provider.ts'
import { leftUnread } from '../../../providers/published-files.ts'
import { answered, type Reading, valueOrNull } from '../../../verdicts/reading.ts'
import { type Artifact, type Discover, getTie, shortlist } from './source.ts'

/** Code and configuration. Weights, data and vocabularies are not read. */
const WORTH_READING =
  /(?:^|\/)(?:\.env[\w.-]*|Dockerfile|\.(?:npm|pypi|net)rc|credentials)$|\.(?:py|ipynb|[jt]sx?|sh|json|ya?ml|toml|ini|cfg|conf|env|md|txt|html|pem|key)$/i
const VOCABULARY = /(?:^|\/)(?:tokenizer|vocab|merges)\.\w+$|\.index\.json$/

export const discoverHuggingFace: Discover = async (context, owner) => {
  const author = owner.handle
  const [own, found] = await Promise.all([
    Promise.all(author ? HUB_KINDS.map((kind) => listHubRepos(context, kind, { author })) : []),
    Promise.all(HUB_KINDS.map((kind) => listHubRepos(context, kind, { search: author ?? owner.domain }))),
  ])
  const candidates = [...own, ...found]
    .flatMap((reading) => valueOrNull(reading)?.repos ?? [])
    .map(
      (repo): Artifact => ({
        repo: repo.id,
        url: repo.page,
        tie: getTie(owner, repo.id),
        read: (visit) => readRepo(context, repo, visit),
      }),
    )
  const hasMore = own.some((reading) => valueOrNull(reading)?.hasMore)
  return {
    artifacts: shortlist(candidates),
    readings: [...own, ...found, ...(hasMore ? [leftUnread('huggingface')] : [])],
  }
}

async function readRepo(
  context: ProviderContext,
  repo: HubRepo,
  visit: Parameters<Artifact['read']>[0],
): Promise<Reading<unknown>[]> {
  const files = repo.files ? answered('huggingface', repo.files) : await listHubFiles(context, repo)
  const gaps: Reading<unknown>[] = []
  for (const path of valueOrNull(files) ?? []) {
    if (!WORTH_READING.test(path) || VOCABULARY.test(path)) continue
    const file = await getHubFile(context, repo, path)
    if (file.ok) visit(path, file.value, getHubFileUrl(repo, 'blob', path))
    else gaps.push(file)
  }
  return [files, ...gaps]
}
