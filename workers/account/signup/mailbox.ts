import { getEmailDomain } from '../../../shared/identifiers/email.ts'

const GMAIL = ['gmail.com', 'googlemail.com']

/** One name for the parsed addresses that reach the same inbox. It is for counting, never for sending. */
export function getMailbox(email: string): string {
  const domain = getEmailDomain(email)
  const name = email.replace(/[+@].*/, '').normalize('NFKC')
  return GMAIL.includes(domain) ? `${name.replaceAll('.', '')}@gmail.com` : `${name}@${domain}`
}
