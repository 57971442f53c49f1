import type { IndicatorType } from './indicator.ts'

/** The first shape that fits decides, so that a broken value is refused for the reason that its type gives. */
const shapes: [RegExp, IndicatorType][] = [
  [/^[a-z][a-z0-9+.-]*:\/\//i, 'url'],
  [/^[0-9a-f]{32}$/i, 'md5'],
  [/^[0-9a-f]{40}$/i, 'sha1'],
  [/^[0-9a-f]{64}$/i, 'sha256'],
  [/^[^/?@]*@/, 'email'],
  [/^(tel:|\+)/i, 'phone'],
  [/^(\d+(\.\d+){3}|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*)\/\d{1,3}$/i, 'cidr'],
  [/^(\d+(\.\d+){3}(:\d+)?|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*|\[[^\]]*\](:\d+)?)$/i, 'ip'],
  [/^[^/?.\]]*[.\]][^/?]*[/?]/, 'url'],
  [/[.。]/, 'domain'],
]

/** What refanged text looks like, without parsing it. Wallets have no one shape. The console runs this in the browser. */
export function findShape(plain: string): IndicatorType | undefined {
  return shapes.find(([shape]) => shape.test(plain))?.[1]
}
