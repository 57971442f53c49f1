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
])
