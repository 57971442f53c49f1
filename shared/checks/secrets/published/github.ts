import { CODE_HITS_PER_PAGE, type CodeHit, getCodeFile, searchCode } from '../../../providers/github-code.ts'
import { leftUnread } from '../../../providers/published-files.ts'
import { type Reading, unanswered } from '../../../verdicts/reading.ts'
import { type Artifact, type Discover, getTie } from './source.ts'

const MOST_PAGES = 2
const LIKELY_PATH = /\.env|secret|credential|config|settings|\.(?:ya?ml|properties|ini|toml|tfvars|pem|sh)$/i

export const discoverGithub: Discover = async (context, owner) => {
  const hits: CodeHit[] = []
  const readings: Reading<unknown>[] = []
  for (let page = 1; ; page++) {
    const reading = await searchCode(context, owner.domain, page)
    readings.push(reading)
    if (!reading.ok) break
    const { items, total_count, incomplete_results } = reading.value
    hits.push(...items)
    if (incomplete_results)
      readings.push(unanswered('github', 'timeout', 'ran out of time, and sent part of its results'))
    if (hits.length >= total_count) break
    if (page === MOST_PAGES || items.length < CODE_HITS_PER_PAGE) {
      readings.push(leftUnread('github'))
      break
    }
  }

  const artifacts = hits
    // The operator's token may see private repositories, which are not the customer's to know of.
    .filter((hit) => !hit.repository.private)
    .sort((a, b) => Number(LIKELY_PATH.test(b.path)) - Number(LIKELY_PATH.test(a.path)))
    .map(
      (hit): Artifact => ({
        repo: hit.repository.full_name,
        url: hit.html_url,
        tie: getTie(owner, hit.repository.full_name),
        async read(visit) {
          const file = await getCodeFile(context, hit)
          if (file.ok) visit(hit.path, file.value)
          return [file]
        },
      }),
    )
  return { artifacts, readings }
}
