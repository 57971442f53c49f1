import { downloadArchive } from '../../../providers/published-files.ts'
import { getPythonIndex, getPythonProject } from '../../../providers/pypi.ts'
import { valueOrNull } from '../../../verdicts/reading.ts'
import { type Artifact, type Discover, getTie } from './source.ts'

/** The index has no search, so we ask for the names under which organisations usually publish. */
function getLikelyNames(stem: string): string[] {
  return [stem, `py${stem}`, ...['sdk', 'client', 'api', 'cli', 'python'].map((suffix) => `${stem}-${suffix}`)]
}

export const discoverPypi: Discover = async (context, owner) => {
  const names = getLikelyNames(owner.handle ?? owner.domain.replaceAll('.', '-'))
  const readings = await Promise.all(names.map((name) => getPythonProject(context, name)))
  const artifacts = readings.flatMap((reading, index): Artifact[] => {
    const project = valueOrNull(reading)
    if (!project) return []
    const repo = names[index] ?? ''
    const read: Artifact['read'] = async (visit) => {
      visit('description', project.description)
      if (!project.archive) return []
      return [
        await downloadArchive(
          context,
          { source: 'pypi', url: project.archive, registry: getPythonIndex(context) },
          visit,
        ),
      ]
    }
    return [{ repo, url: project.page, tie: getTie(owner, repo, project.contacts), read }]
  })
  return { artifacts, readings }
}
