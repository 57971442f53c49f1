import type { Jwk } from './jwk.ts'
import { Rejection } from './rejection.ts'

export interface Algorithm {
  /** As in RFC 9421, 6.2. */
  name: string
  /** Its name in a JWK's `alg`. */
  jose: string
  keyType: string
  webCrypto: { name: string; hash?: string; namedCurve?: string }
  /** RSA-PSS only: the salt lengths to try, given the bytes of the modulus. */
  getSalts?(modulusBytes: number): number[]
  /** Used only where the key itself names it. */
  byKeyOnly?: true
}

const ecdsa = (bits: number): Algorithm => ({
  name: `ecdsa-p${bits}-sha${bits}`,
  jose: `ES${bits}`,
  keyType: `EC P-${bits}`,
  webCrypto: { name: 'ECDSA', namedCurve: `P-${bits}`, hash: `SHA-${bits}` },
})

const ALGORITHMS: Algorithm[] = [
  { name: 'ed25519', jose: 'EdDSA', keyType: 'OKP Ed25519', webCrypto: { name: 'Ed25519' } },
  ecdsa(256),
  ecdsa(384),
  {
    name: 'rsa-pss-sha512',
    jose: 'PS512',
    keyType: 'RSA',
    webCrypto: { name: 'RSA-PSS', hash: 'SHA-512' },
    getSalts: () => [64],
  },
  {
    // Not in the RFC's registry. Visa's sample signs with the longest salt that fits, and PS256 with 32 bytes.
    name: 'rsa-pss-sha256',
    jose: 'PS256',
    keyType: 'RSA',
    webCrypto: { name: 'RSA-PSS', hash: 'SHA-256' },
    getSalts: (modulusBytes) => [modulusBytes - 34, 32],
  },
  {
    name: 'rsa-v1_5-sha256',
    jose: 'RS256',
    keyType: 'RSA',
    webCrypto: { name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256' },
    byKeyOnly: true,
  },
  { name: 'hmac-sha256', jose: 'HS256', keyType: 'oct', webCrypto: { name: 'HMAC', hash: 'SHA-256' } },
]

/** The key decides (RFC 9421, 3.2). A signature's `alg` only chooses among what the key allows. */
export function chooseAlgorithm(jwk: Jwk, claimed: string | undefined): Algorithm {
  const isNamed = ({ name, jose }: Algorithm, text: string) => [name, jose.toLowerCase()].includes(text.toLowerCase())
  const keyType = jwk.crv ? `${jwk.kty} ${jwk.crv}` : jwk.kty
  const allowed = ALGORITHMS.filter(
    (algorithm) => algorithm.keyType === keyType && (jwk.alg ? isNamed(algorithm, jwk.alg) : !algorithm.byKeyOnly),
  )
  if (allowed.length === 0) throw new Rejection('key_refused', "The key's type or algorithm is not supported.")
  const chosen = allowed.find((algorithm) => claimed === undefined || isNamed(algorithm, claimed))
  if (!chosen) throw new Rejection('algorithm_mismatch', 'The signature names an algorithm that its key is not for.')
  return chosen
}
