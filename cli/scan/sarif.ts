import { isAbsolute, normalize, sep } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Severity } from '../../shared/platform/severity.ts'
import type { Finding, Tally } from './tally.ts'

/** GitHub's code scanning ranks a rule by this score. */
const SCORES: Record<Severity, string> = { CRITICAL: '9.5', HIGH: '8.0', MEDIUM: '5.5', LOW: '2.0' }

/** The tally as a SARIF 2.1.0 log. It has no snippets, which would hold the secrets. */
export function toSarif({ findings, skipped, unreadable }: Tally): object {
  const rules = [...new Map(findings.map((finding) => [finding.type, toRule(finding)])).values()]
  const toolExecutionNotifications = [
    ...unreadable.map(({ path, reason }) => ({ level: 'error', message: toMessage(`${path} ${reason}.`) })),
    ...skipped.map(({ path, reason }) => ({ level: 'note', message: toMessage(`Skipped (${reason}): ${path}`) })),
  ]
  const invocations = [{ executionSuccessful: unreadable.length === 0, toolExecutionNotifications }]
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'Redshank', rules } }, invocations, results: findings.map(toResult) }],
  }
}

function toRule({ type, description, severity }: Finding): object {
  return {
    id: type,
    shortDescription: { text: description },
    fullDescription: { text: `${description}, written out in the source.` },
    help: { text: 'Revoke and replace the credential. Deleting it from the text does not undo a leak.' },
    properties: { tags: ['security'], 'security-severity': SCORES[severity] },
  }
}

function toResult({ file, line, commit, type, description, severity, confidence, fingerprint }: Finding): object {
  return {
    ruleId: type,
    level: confidence === 'high' && (severity === 'CRITICAL' || severity === 'HIGH') ? 'error' : 'warning',
    message: toMessage(`${description} (${fingerprint})${commit ? `, added in commit ${commit}` : ''}.`),
    locations: [
      { physicalLocation: { artifactLocation: { uri: toUri(file) }, region: { startLine: Math.max(1, line) } } },
    ],
    partialFingerprints: { 'secretDigest/v1': fingerprint },
    properties: { severity, confidence, commit },
  }
}

/** Square brackets would make a link. */
function toMessage(text: string): { text: string } {
  return { text: text.replace(/[[\]]/g, '\\$&') }
}

function toUri(path: string): string {
  return isAbsolute(path) ? pathToFileURL(path).href : normalize(path).split(sep).map(encodeURIComponent).join('/')
}
