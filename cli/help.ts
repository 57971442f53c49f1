const SERVICE = `  --url URL           The service. Default: REDSHANK_URL, the state folder's, then http://127.0.0.1:8787
  --state DIR         The state folder of a local service (default .redshank)
  --json              Print JSON`

const OPERATOR = `${SERVICE}

The admin token comes from ADMIN_TOKEN (the environment or .env), or from the state folder.`

/** Each command's summary, then its usage. */
const topics = {
  start: [
    'Run the service on this machine',
    `redshank start [--port N] [--state DIR] [--no-sync]

  --port N            The port on loopback (default 8787; 0 takes a free one)
  --state DIR         Where databases and generated secrets are kept (default .redshank)
  --no-sync           Do not download feeds

Settings and provider keys come from the environment or .env.`,
  ],
  demo: [
    'Run it with simulated providers and a made-up corpus',
    `redshank demo [--port N] [--state DIR] [--pay]

  --port N            The port on loopback (default 8787; 0 takes a free one)
  --state DIR         Keep its state here, not in a temporary folder
  --pay               Also show a call paid over x402 on a local chain. It needs a clone, not the package`,
  ],
  deploy: [
    'Deploy the service to Cloudflare',
    `redshank deploy [--dry-run] [--unset NAME]… [--retire-data-keys] [--adopt-data-key]

  --dry-run           Print the plan and bundle every Worker, offline
  --unset NAME        Remove a deployed setting. One that is merely not given is kept
  --retire-data-keys  Give up the earlier data keys that DATA_KEY_PREVIOUS no longer lists
  --adopt-data-key    Trust DATA_KEY where the database has no record of the deployed one

It is safe to run again. See docs/deployment.md.`,
  ],
  check: [
    'Run a check on some values, or list the checks',
    `redshank check
redshank check NAME [VALUE…] [FIELD=VALUE…] [--file FILE]

  FIELD=VALUE         Another field of the request. FIELD=@PATH reads it from a file
  --file FILE         Values, one a line or in a column of a table; - is standard input
  --column NAME       That column, where its name does not tell
  --concurrency N     Calls at once (default 4)
  --refresh           Do not take a cached verdict
  --timeout SECONDS   How long to wait for a URL or file scan (default 600)
  --key KEY           The API key. Default: REDSHANK_API_KEY
${SERVICE}, one line a call

Exit codes: 0 clean, 1 flagged, 2 no verdict, 64 usage. NAME alone shows its fields.

  redshank check breach pat@example.com
  redshank check scan-wallet 0x8589427373D6D84E98730D7795D8f6f8731FDA16 chain_id=56
  redshank check dependency-risk manifest=@package-lock.json`,
  ],
  scan: [
    'Find secrets in files and folders, on this machine alone',
    `redshank scan PATH… [--ignore FINGERPRINT]… [--json]

  PATH                A file or folder; - is standard input
  --ignore sha256:…   Leave out the finding with this fingerprint
  --json              Print JSON

It needs no service and no key, and never prints a secret. Binary files, links, .git and node_modules are skipped.
Exit codes: 0 clean, 1 flagged, 2 something could not be read, 64 usage.`,
  ],
  status: ['Show which checks, providers and feeds work', `redshank status\n\n${OPERATOR}`],
  import: [
    'Add your own records to the corpus',
    `redshank import FILE… [options]

  FILE                CSV, JSON Lines, JSON, a plain list, a STIX bundle or a MISP export, also gzipped;
                      - is standard input
  --kind KIND         indicator, session, machine_credential, identity_link, card, victim, chatter or kit.
                      Default: what the columns show
  --source NAME       What findings name as their source, and what \`erase --source\` takes. Default: the file's name
  --format FORMAT     csv, jsonl, json, list, stix, misp or html. Default: what the content shows
  --date-order ORDER  dmy or mdy, for dates such as 01/02/2026
  --column FIELD=NAME Read a field from this column
  --header NAMES      The columns of a table that has no header row, such as email,password
  --set FIELD=VALUE   Give a field this value in the rows that have none
  --family NAME       The kit's family, for an HTML file
  --no-publish        Keep indicators out of TAXII and MISP
  --dry-run           Send nothing. With --json, print the records that would be sent
  --strict            Exit with 65 if any row is rejected
${OPERATOR}
Passwords and cookie values are dropped, and tokens and card numbers hashed, before anything is sent.`,
  ],
  feeds: [
    'List the public feeds, or sync them',
    `redshank feeds [list]
redshank feeds sync [NAME] [--wait] [--force]

  --wait              Return when the sync has ended; exit with 69 if a feed failed
  --force             Download an unchanged file, and accept a list that has lost over half of its records
${OPERATOR}`,
  ],
  erase: [
    'Remove an email, a source or an indicator from the corpus',
    `redshank erase --email ADDRESS | --source NAME | --indicator VALUE\n\n${OPERATOR}`,
  ],
  accounts: [
    "Create, list and change customers' accounts, and grant credit",
    `redshank accounts [list]
redshank accounts create EMAIL [--credits USD] [--free-calls N] [--plan PLAN]
redshank accounts update CUSTOMER_ID [--plan PLAN] [--active true|false]
redshank accounts grant CUSTOMER_ID USD --reference TEXT

  --plan PLAN         personal, intel_499, intel_999 or agentic_bundle
  --reference TEXT    Such as an invoice number. Each is granted once, so the command is safe to repeat
${OPERATOR}`,
  ],
  keys: [
    'Create, list and revoke API keys',
    `redshank keys create CUSTOMER_ID [--label TEXT]
redshank keys list CUSTOMER_ID
redshank keys revoke KEY_ID|API_KEY

${OPERATOR}`,
  ],
  payments: [
    'List the x402 payments of unknown outcome, or record what became of one',
    `redshank payments [list]
redshank payments resolve REQUEST_ID settled --transaction HASH
redshank payments resolve REQUEST_ID failed

  --transaction HASH  The transaction in which you found the payment
${OPERATOR}`,
  ],
} as const

type CommandName = keyof typeof topics

export const OVERVIEW: string = `Redshank, a threat-intelligence and identity-compromise API.

Usage: redshank COMMAND [options]

${Object.entries(topics)
  .map(([name, [summary]]) => `  ${name.padEnd(10)}${summary}`)
  .join('\n')}

\`redshank COMMAND --help\` shows a command's options, and \`redshank --version\` the version.`

export function isCommandName(name = ''): name is CommandName {
  return Object.hasOwn(topics, name)
}

export function getHelp(name: CommandName): string {
  const [summary, usage] = topics[name]
  return `${summary}.\n\n${usage}`
}
