import { constants, createHash, generateKeyPairSync, randomUUID, sign } from 'node:crypto'

const generators = {
  ed25519: () => generateKeyPairSync('ed25519'),
  'ecdsa-p256-sha256': () => generateKeyPairSync('ec', { namedCurve: 'P-256' }),
  'ecdsa-p384-sha384': () => generateKeyPairSync('ec', { namedCurve: 'P-384' }),
  'rsa-pss-sha512': () => generateKeyPairSync('rsa', { modulusLength: 2048 }),
  'rsa-pss-sha256': () => generateKeyPairSync('rsa', { modulusLength: 2048 }),
}
export type SignerAlgorithm = keyof typeof generators
export const signerAlgorithms = Object.keys(generators) as SignerAlgorithm[]

export interface SignOptions {
  /** Over the defaults; undefined leaves one out. */
  parameters?: Record<string, string | number | undefined>
  /** Further lines of the signature base, by identifier; undefined leaves a default out. */
  covered?: Record<string, string | undefined>
  headers?: Record<string, string>
  /** As Visa's sample writes it. */
  sample?: boolean
}

export const nowInSeconds = () => Math.floor(Date.now() / 1000)

/** An agent. It builds the signature base by hand, and so shares no code with the verifier. */
export function createSigner(alg: SignerAlgorithm = 'ed25519') {
  const { publicKey, privateKey } = generators[alg]()
  const material = publicKey.export({ format: 'jwk' })
  const thumbprint = createHash('sha256')
    .update(JSON.stringify(material, Object.keys(material).sort()))
    .digest('base64url')
  const jwk = { ...material, kid: `agent-${randomUUID()}` }

  const signText = (text: string) =>
    sign(/sha\d+/.exec(alg)?.[0] ?? null, Buffer.from(text), {
      key: privateKey,
      dsaEncoding: 'ieee-p1363',
      ...(alg.startsWith('rsa') && {
        padding: constants.RSA_PKCS1_PSS_PADDING,
        saltLength: alg === 'rsa-pss-sha512' ? 64 : constants.RSA_PSS_SALTLEN_MAX_SIGN,
      }),
    }).toString('base64')

  /** A request to /v1/tap/verify under Visa's protocol. */
  function tap({ parameters, covered, headers, sample }: SignOptions = {}) {
    const given = (entries: object) => Object.entries(entries).filter(([, value]) => value !== undefined)
    const lines = given({ '"@authority"': 'shop.example', '"@path"': '/cart', ...covered })
    const created = nowInSeconds()
    const defaults = { created, expires: created + 480, keyid: jwk.kid, alg, nonce: randomUUID() }
    const standard = [
      `(${lines.map(([name]) => name).join(' ')})`,
      ...given({ ...defaults, tag: 'agent-browser-auth', ...parameters }).map(([k, v]) => `${k}=${JSON.stringify(v)}`),
    ].join(';')
    const input = sample ? standard.replaceAll(';', '; ').replace('keyid', 'keyId') : standard
    const base = [...lines, ['"@signature-params"', input]].map((line) => line.join(': ')).join('\n')
    return {
      method: 'GET',
      authority: 'shop.example',
      path: '/cart',
      headers: { 'Signature-Input': `sig1=${input}`, Signature: `sig1=:${signText(base)}:`, ...headers },
    }
  }

  /** The same under Web Bot Auth. */
  const bot = (agent: string, { parameters, covered, headers }: SignOptions = {}) =>
    tap({
      parameters: { tag: 'web-bot-auth', keyid: thumbprint, ...parameters },
      covered: { '"@path"': undefined, '"signature-agent";key="sig1"': `"${agent}"`, ...covered },
      headers: { 'Signature-Agent': `sig1="${agent}"`, ...headers },
    })

  return { jwk, thumbprint, privateJwk: privateKey.export({ format: 'jwk' }), tap, bot }
}
