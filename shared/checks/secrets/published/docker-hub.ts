import { getImageConfiguration, listImages, searchImages } from '../../../providers/docker-hub.ts'
import { leftUnread } from '../../../providers/published-files.ts'
import { valueOrNull } from '../../../verdicts/reading.ts'
import { type Artifact, type Discover, getTie, shortlist } from './source.ts'

export const discoverDockerHub: Discover = async (context, owner) => {
  const [found, ...listings] = await Promise.all([
    searchImages(context, owner.handle ?? owner.domain),
    ...(owner.handle ? [listImages(context, owner.handle)] : []),
  ])
  const listed = listings[0] && valueOrNull(listings[0])

  const candidates = [...(listed?.images ?? []), ...(valueOrNull(found) ?? [])].map(({ repo, description }) => {
    const read: Artifact['read'] = async (visit) => {
      const configuration = await getImageConfiguration(context, repo)
      visit('image configuration', `${description}\n${valueOrNull(configuration) ?? ''}`)
      return [configuration]
    }
    const url = `https://hub.docker.com/r/${repo}`
    return { repo, url, tie: getTie(owner, repo), isMentioning: owner.isMentionedIn(description), read }
  })
  return {
    artifacts: shortlist(candidates),
    readings: [found, ...listings, ...(listed?.hasMore ? [leftUnread('dockerhub')] : [])],
  }
}
