import { isWithinDomain } from '../../identifiers/domain.ts'
import type { Severity } from '../../platform/severity.ts'

/** How much a stolen session of each kind of service can do. */
export const categorySeverity = {
  cloud_console: 'CRITICAL',
  code_repository: 'CRITICAL',
  identity_provider: 'HIGH',
  payment_processor: 'HIGH',
  productivity: 'MEDIUM',
  other: 'LOW',
} as const satisfies Record<string, Severity>

export type ServiceCategory = keyof typeof categorySeverity

export interface Service {
  name: string
  category: ServiceCategory
  /** Each includes its subdomains. */
  domains: string[]
  /** Where a user withdraws the access that they gave to other apps. A service that has one is on the OAuth watchlist. */
  revokeUrl?: string
}

type Row = [name: string, domains: string, revokeUrl?: string]

const rows: Record<Exclude<ServiceCategory, 'other'>, Row[]> = {
  cloud_console: [
    ['Amazon Web Services', 'aws.amazon.com signin.aws awsapps.com'],
    ['Google Cloud', 'cloud.google.com firebase.google.com'],
    ['Microsoft Azure', 'azure.com'],
    ['Oracle Cloud', 'cloud.oracle.com oraclecloud.com'],
    ['Alibaba Cloud', 'alibabacloud.com aliyun.com'],
    ['Cloudflare', 'cloudflare.com', 'https://dash.cloudflare.com/profile/api-tokens'],
    ['DigitalOcean', 'digitalocean.com', 'https://cloud.digitalocean.com/account/api/access'],
    ['Heroku', 'heroku.com', 'https://dashboard.heroku.com/account/applications'],
    ['Linode', 'linode.com', 'https://cloud.linode.com/profile/tokens'],
    ['Netlify', 'netlify.com', 'https://app.netlify.com/user/applications'],
    ['Vercel', 'vercel.com', 'https://vercel.com/account/settings/tokens'],
  ],
  code_repository: [
    ['GitHub', 'github.com', 'https://github.com/settings/applications'],
    ['GitLab', 'gitlab.com', 'https://gitlab.com/-/user_settings/applications'],
    ['Bitbucket', 'bitbucket.org', 'https://bitbucket.org/account/settings/app-authorizations/'],
    ['Azure DevOps', 'dev.azure.com visualstudio.com'],
    ['Hugging Face', 'huggingface.co', 'https://huggingface.co/settings/connected-applications'],
    ['CircleCI', 'circleci.com', 'https://app.circleci.com/settings/user/tokens'],
  ],
  identity_provider: [
    ['Google', 'google.com gmail.com', 'https://myaccount.google.com/connections'],
    ['Microsoft', 'microsoft.com microsoftonline.com live.com', 'https://account.live.com/consent/Manage'],
    ['Apple', 'apple.com icloud.com', 'https://account.apple.com/account/manage/section/security'],
    ['Facebook', 'facebook.com', 'https://www.facebook.com/settings?tab=applications'],
    ['LinkedIn', 'linkedin.com', 'https://www.linkedin.com/mypreferences/d/data-sharing-for-permitted-services'],
    ['Twitter', 'twitter.com x.com', 'https://x.com/settings/connected_apps'],
    ['Yahoo', 'yahoo.com', 'https://login.yahoo.com/myaccount/security'],
    ['Okta', 'okta.com okta-emea.com'],
    ['Auth0', 'auth0.com'],
    ['OneLogin', 'onelogin.com'],
    ['Ping Identity', 'pingone.com pingidentity.com'],
    ['Duo', 'duosecurity.com'],
    ['JumpCloud', 'jumpcloud.com'],
    ['1Password', '1password.com'],
    ['LastPass', 'lastpass.com'],
    ['Bitwarden', 'bitwarden.com'],
  ],
  payment_processor: [
    ['Stripe', 'stripe.com', 'https://dashboard.stripe.com/settings/apps'],
    ['PayPal', 'paypal.com', 'https://www.paypal.com/myaccount/privacy/permissions'],
    ['Square', 'squareup.com', 'https://app.squareup.com/dashboard/apps/my-applications'],
    ['Shopify', 'shopify.com myshopify.com', 'https://admin.shopify.com/settings/apps'],
    ['Coinbase', 'coinbase.com', 'https://accounts.coinbase.com/security/connections'],
    ['Adyen', 'adyen.com'],
    ['Braintree', 'braintreegateway.com'],
    ['Wise', 'wise.com'],
  ],
  productivity: [
    ['Adobe', 'adobe.com', 'https://account.adobe.com/connected-accounts'],
    ['Airtable', 'airtable.com', 'https://airtable.com/?integrations=thirdParty'],
    ['Asana', 'asana.com', 'https://app.asana.com/0/my-apps'],
    ['Atlassian', 'atlassian.com atlassian.net', 'https://id.atlassian.com/manage-profile/apps'],
    ['Bitly', 'bitly.com', 'https://app.bitly.com/settings/integrations'],
    ['Box', 'box.com', 'https://app.box.com/account/security'],
    ['Canva', 'canva.com', 'https://www.canva.com/settings/your-apps'],
    ['Disqus', 'disqus.com', 'https://disqus.com/home/settings/apps/'],
    ['Dropbox', 'dropbox.com', 'https://www.dropbox.com/account/connected_apps'],
    ['Evernote', 'evernote.com', 'https://www.evernote.com/AuthorizedServices.action'],
    ['Figma', 'figma.com', 'https://www.figma.com/settings'],
    ['HubSpot', 'hubspot.com', 'https://app.hubspot.com/l/integrations-settings/installed'],
    ['Mailchimp', 'mailchimp.com', 'https://admin.mailchimp.com/account/api/'],
    ['Microsoft 365', 'office.com office365.com sharepoint.com outlook.com'],
    ['Notion', 'notion.so notion.com', 'https://www.notion.so/my-connections'],
    [
      'Salesforce',
      'salesforce.com force.com',
      'https://login.salesforce.com/lightning/settings/personal/Connections/home',
    ],
    ['Slack', 'slack.com', 'https://slack.com/apps/manage'],
    ['Trello', 'trello.com', 'https://trello.com/u/my/account'],
    ['Zapier', 'zapier.com', 'https://zapier.com/app/connections'],
    ['Zoom', 'zoom.us zoom.com', 'https://marketplace.zoom.us/user/installed'],
  ],
}

export const services: Service[] = Object.entries(rows).flatMap(([category, list]) =>
  list.map(([name, domains, revokeUrl]) => ({
    name,
    category: category as ServiceCategory,
    domains: domains.split(' '),
    revokeUrl,
  })),
)

/** The service whose domain is nearest to the host: console.cloud.google.com is Google Cloud, not Google. */
export function findService(host: string): Service | undefined {
  const matches = services.flatMap((service) =>
    service.domains.filter((domain) => isWithinDomain(host, domain)).map(({ length }) => ({ service, length })),
  )
  return matches.sort((a, b) => b.length - a.length)[0]?.service
}
