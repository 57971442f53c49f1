import { indicatorStore } from '../indicators/write.ts'
import type { CorpusRecord, RecordKind } from '../records.ts'
import { cardStore } from './cards.ts'
import { chatterStore } from './chatter.ts'
import { identityLinkStore } from './identity-links.ts'
import type { Store } from './kind.ts'
import { kitStore } from './kits.ts'
import { machineCredentialStore } from './machine-credentials.ts'
import { sessionStore } from './sessions.ts'
import { victimStore } from './victims.ts'

export const stores: { [Kind in RecordKind]: Store<CorpusRecord<Kind>> } = {
  indicator: indicatorStore,
  session: sessionStore,
  machine_credential: machineCredentialStore,
  identity_link: identityLinkStore,
  card: cardStore,
  victim: victimStore,
  chatter: chatterStore,
  kit: kitStore,
}
