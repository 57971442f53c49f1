/** Fingerprints of keys that vendors print in their documentation, and that nothing in the key itself gives away. */
export const documentationKeys: ReadonlySet<string> = new Set([
  'sha256:2cafc0970149a84f', // Stripe's API reference
  'sha256:f2d6ca16515033e5', // Stripe's earlier API reference
  'sha256:7f75367e78812551', // jwt.io
  'sha256:da816f9f2c16e6c5', // jwt.io
  'sha256:c794fa6d20c64efb', // jwt.io
  'sha256:8d4ef6536dc8895f', // RFC 7519, section 3.1
  'sha256:0011cc25eb432071', // The Azure Storage emulator
  'sha256:aa6547439583c3a2', // The Cosmos DB emulator
  'sha256:ac9265e56c79b234', // Google Cloud's guide to API keys
  'sha256:5269a1238ad7788b', // Cloudflare's API reference, a private key
  'sha256:6c96130f130ab0d6', // RFC 6749
  'sha256:00cf4c781dc37003', // RFC 6749
  'sha256:e9974c507d2a8021', // RFC 6749
  'sha256:3e545ee08a590a6b', // RFC 6749
  'sha256:2999cd44ff70d54a', // RFC 6749
  'sha256:a71b359a87afde13', // RFC 6749
  'sha256:b8e148545b13c78b', // RFC 6750
  'sha256:8d567eb88afff34f', // RFC 5849
  'sha256:9d03b692e941d5ac', // RFC 5849
  'sha256:293257ab6495ebb1', // RFC 5849
  'sha256:bb9b1163338b2a51', // RFC 5849
  'sha256:60a09e4357868c1e', // The development accounts of Hardhat and Anvil
  'sha256:095101cf732c298a', // The development accounts of Hardhat and Anvil
  'sha256:d0720d8487947228', // The default key of OpenSSL's FIPS self-test
  'sha256:7f44193a6edea087', // The constant of the WebSocket handshake
])
