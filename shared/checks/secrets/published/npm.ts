import { getNpmPackage, getNpmRegistry, searchNpm } from '../../../providers/npm.ts'
import { downloadArchive } from '../../../providers/published-files.ts'
import { valueOrNull } from '../../../verdicts/reading.ts'
import { type Artifact, type Discover, getTie, shortlist } from './source.ts'

export const discoverNpm: Discover = async (context, owner) => {
  const registry = getNpmRegistry(context)
  const queries = owner.handle ? [owner.domain, owner.handle] : [owner.domain]
  const readings = await Promise.all(queries.map((words) => searchNpm(context, words)))

  const read =
    (name: string): Artifact['read'] =>
    async (visit) => {
      const found = await getNpmPackage(context, name)
      const url = valueOrNull(found)?.tarball
      if (!url) return [found]
      return [
        await downloadArchive(context, { source: 'npm', url, registry }, (path, text) =>
          visit(path.replace(/^package\//, ''), text, url),
        ),
      ]
    }
  const candidates = readings
    .flatMap((reading) => valueOrNull(reading) ?? [])
    .map(({ name, description, maintainerEmails, homepage }) => ({
      repo: name,
      url: `${registry}/${name}`,
      tie: getTie(owner, name, [...maintainerEmails, homepage]),
      isMentioning: owner.isMentionedIn(description),
      read: read(name),
    }))
  return { artifacts: shortlist(candidates), readings }
}
