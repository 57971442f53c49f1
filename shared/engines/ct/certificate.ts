// Just enough of DER (X.690) to find the names in a certificate (RFC 5280). A full parser takes many times as long.
interface Element {
  tag: number
  /** Where its content starts and ends. */
  start: number
  end: number
}

const TAG = { sequence: 0x30, version: 0xa0, extensions: 0xa3, dnsName: 0x82 }
const OID = { commonName: [0x55, 0x04, 0x03], subjectAltName: [0x55, 0x1d, 0x11] }
/** Counted from the serial number: signature, issuer, validity, subject. */
const SUBJECT_PLACE = 4

const decoder = new TextDecoder()

class Broken extends Error {}

/**
 * The DNS names and the common name in a certificate, or in the bare `TBSCertificate` that a log keeps of a
 * precertificate. Null where it is no such thing.
 */
export function readCertificateNames(der: Uint8Array, form: 'whole' | 'bare'): string[] | null {
  const open = (element: Element | undefined) => listMembers(der, element)
  const read = ({ start, end }: Element) => decoder.decode(der.subarray(start, end))
  /** The last member of each of the elements that starts with the identifier. */
  const findValues = (elements: Element[], oid: number[]) =>
    elements.map(open).flatMap(([id, ...rest]) => {
      const isWanted = id && id.end - id.start === oid.length && oid.every((byte, at) => der[id.start + at] === byte)
      return isWanted ? rest.slice(-1) : []
    })
  try {
    const [outer] = open({ tag: TAG.sequence, start: 0, end: der.length })
    const fields = open(form === 'whole' ? open(outer)[0] : outer).filter(({ tag }) => tag !== TAG.version)
    const extensions = fields.filter(({ tag }) => tag === TAG.extensions).flatMap((one) => open(open(one)[0]))
    const alternatives = findValues(extensions, OID.subjectAltName).flatMap((value) => open(open(value)[0]))
    const common = findValues(open(fields[SUBJECT_PLACE]).flatMap(open), OID.commonName)
    return [...new Set([...alternatives.filter(({ tag }) => tag === TAG.dnsName), ...common].map(read))]
  } catch (error) {
    if (error instanceof Broken) return null
    throw error
  }
}

function listMembers(der: Uint8Array, parent: Element | undefined): Element[] {
  if (!parent) throw new Broken()
  const members: Element[] = []
  for (let at = parent.start; at < parent.end; ) {
    const [tag = 0, first = 0] = [der[at], der[at + 1]]
    const start = at + 2 + (first < 0x80 ? 0 : first - 0x80)
    let length = first < 0x80 ? first : 0
    for (let digit = at + 2; digit < start; digit++) length = 256 * length + (der[digit] ?? 0)
    at = start + length
    if (at > parent.end) throw new Broken()
    members.push({ tag, start, end: at })
  }
  return members
}
