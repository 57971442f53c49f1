/** The made-up subjects that every simulated provider and the demo corpus agree on. Anything else is unremarkable. */
export const cast = {
  /** Breached and infected, with stolen sessions and linked identifiers. */
  exposedEmail: 'pat@example.com',
  cleanEmail: 'sam@example.org',
  /** An organisation with breaches, infected staff, lookalikes, leaked secrets and a ransomware listing. */
  exposedDomain: 'example.com',
  cleanDomain: 'example.org',
  swappedPhone: '+12025550143',
  cleanPhone: '+12025550188',
  /** Its carrier gives no swap data. */
  silentPhone: '+12025550199',
  /** These three are in the indicator corpus. */
  badDomain: 'bad.example',
  badUrl: 'https://bad.example/login',
  badIp: '203.0.113.9',
  /** Known to VirusTotal only. */
  scannedIp: '198.51.100.7',
  /** On the simulated sanctions list. */
  sanctionedWallet: `0x${'5a'.repeat(20)}`,
  /** In the simulated KEV and EPSS feeds, in the product `exploitedProduct`. */
  exploitedCve: 'CVE-2021-44228',
  exploitedProduct: 'Log4j2',
  /** In the simulated ATT&CK feed, and the actor behind the three bad indicators. */
  actor: 'Example Heron',
  malware: 'ExampleStealer',
} as const
