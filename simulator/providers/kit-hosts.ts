import { cast } from '../cast.ts'
import { demoBranding, otherBranding, renderParcelKit } from '../kits.ts'
import { defineProvider, type SimulatedProvider } from '../provider.ts'

/** Two sites that run the demo's kit under different brands. */
export const kitHosts: SimulatedProvider<undefined> = defineProvider({
  source: 'customer-url',
  prefixes: [`parcel.${cast.badDomain}/`, `post.${cast.badDomain}/`],
  handle: ({ url }) =>
    new Response(renderParcelKit(url.includes('//parcel.') ? demoBranding : otherBranding), {
      headers: { 'content-type': 'text/html' },
    }),
})
