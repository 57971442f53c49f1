import { hasBase36Crc, hasBase62Crc } from '../checksums.ts'
import { type Form, named, prefixed, type Rule, rule } from '../rule.ts'

const withCrc = (prefix: string): Form => prefixed(prefix, /[A-Za-z0-9]{36}/, { hasValidChecksum: hasBase62Crc })

/** GitLab issues routable tokens beside its older, plain ones. */
const gitlab = (prefix: string): Form[] => [
  prefixed(prefix, /[\w-]{27,300}\.(?:[0-9a-z]{2}\.)?[0-9a-z]{9}/, { hasValidChecksum: hasBase36Crc }),
  prefixed(prefix, /[\w-]{20,26}(?!-)/),
]

export const developmentRules: Rule[] = [
  rule('github_pat', 'GitHub personal access token', 'CRITICAL', withCrc('ghp_')),
  rule('github_pat_fine', 'GitHub fine-grained access token', 'CRITICAL', prefixed('github_pat_', /\w{82}/)),
  rule('github_oauth', 'GitHub OAuth token', 'CRITICAL', withCrc('gho_')),
  rule('github_app_token', 'GitHub App token', 'HIGH', withCrc('ghu_'), withCrc('ghs_')),
  rule('github_refresh_token', 'GitHub refresh token', 'HIGH', withCrc('ghr_'), prefixed('ghr_', /[A-Za-z0-9]{76}/)),
  rule('gitlab_pat', 'GitLab personal access token', 'CRITICAL', ...gitlab('glpat-')),
  rule('gitlab_deploy_token', 'GitLab deploy token', 'HIGH', ...gitlab('gldt-')),
  rule('gitlab_runner_token', 'GitLab runner token', 'HIGH', ...gitlab('glrt-')),
  rule('gitlab_trigger_token', 'GitLab pipeline trigger token', 'MEDIUM', prefixed('glptt-', /[0-9a-f]{40}/)),
  rule('gitlab_oauth_secret', 'GitLab application secret', 'HIGH', prefixed('gloas-', /[0-9a-f]{64}/)),
  rule('bitbucket_app_password', 'Bitbucket app password', 'CRITICAL', prefixed('ATBB', /[A-Za-z0-9]{24}[0-9A-F]{8}/)),
  rule('atlassian_token', 'Atlassian API token', 'HIGH', prefixed(['ATATT3', 'ATCTT3'], /[\w-]{150,250}=[0-9A-F]{8}/)),
  rule('npm_token', 'npm access token', 'CRITICAL', withCrc('npm_')),
  rule('pypi_token', 'PyPI upload token', 'CRITICAL', prefixed('pypi-', /AgE[\w-]{60,1000}/)),
  rule('rubygems_key', 'RubyGems API key', 'CRITICAL', prefixed('rubygems_', /[0-9a-f]{48}/)),
  rule('nuget_key', 'NuGet API key', 'CRITICAL', prefixed('oy2', /[a-z0-9]{43}/)),
  rule(
    'crates_token',
    'Rust crate registry token',
    'CRITICAL',
    named(['cargo_registry', 'crates'], /cio[A-Za-z0-9]{32}/),
  ),
  rule('clojars_token', 'Clojars deploy token', 'HIGH', prefixed('CLOJARS_', /[0-9a-f]{60}/)),
  rule('dockerhub_token', 'Docker Hub access token', 'CRITICAL', prefixed(['dckr_pat_', 'dckr_oat_'], /[\w-]{27,32}/)),
  rule(
    'artifactory_key',
    'JFrog Artifactory key',
    'HIGH',
    prefixed('AKCp', /[A-Za-z0-9]{69}/),
    prefixed('cmVmdGtu', /[A-Za-z0-9]{56}/),
  ),
  rule('circleci_token', 'CircleCI token', 'HIGH', prefixed(['CCIPAT_', 'CCIPRJ_'], /[A-Za-z0-9]{21,22}_[0-9a-f]{40}/)),
  rule('buildkite_token', 'Buildkite API token', 'HIGH', prefixed('bkua_', /[0-9a-f]{40}/)),
  rule('travis_token', 'Travis CI token', 'HIGH', named('travis', /[\w-]{22}/)),
  rule('sonar_token', 'SonarQube token', 'MEDIUM', prefixed(['squ_', 'sqp_', 'sqa_'], /[0-9a-f]{40}/)),
  rule(
    'sourcegraph_token',
    'Sourcegraph access token',
    'HIGH',
    prefixed('sgp_', /(?:[0-9a-f]{16}_|local_)?[0-9a-f]{40}/),
  ),
  rule('postman_key', 'Postman API key', 'HIGH', prefixed('PMAK-', /[0-9a-f]{24}-[0-9a-f]{34}/)),
  rule('prefect_key', 'Prefect API key', 'MEDIUM', prefixed(['pnu_', 'pnb_'], /[A-Za-z0-9]{36}/)),
  rule('readme_key', 'ReadMe API key', 'MEDIUM', prefixed('rdme_', /[a-z0-9]{70}/)),
  rule('linear_key', 'Linear API key', 'MEDIUM', prefixed('lin_api_', /[A-Za-z0-9]{40}/)),
  rule('figma_token', 'Figma access token', 'MEDIUM', prefixed('figd_', /[\w-]{40}/)),
]
