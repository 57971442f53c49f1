import { expect, test } from 'vitest'
import { prepareBrands } from './watched-brands.ts'

const watch = (accountId: string, ...domains: string[]) =>
  domains.map((domain, subjectId) => ({ accountId, watchId: accountId, subjectId, domain, keywords: [], allow: [] }))

test('past the limit, the largest account loses brands, and the operator is told', () => {
  const brands = prepareBrands(
    [...watch('large', 'dunlin.com', 'godwit.com', 'curlew.com'), ...watch('small', 'avocet.com')],
    3,
  )
  const isMatched = (label: string) => brands?.match(`${label}-login.net`).length === 1
  expect(['dunlin', 'godwit', 'curlew', 'avocet'].filter(isMatched)).toEqual(['dunlin', 'godwit', 'avocet'])
  expect(brands?.shortfall).toContain('1 brand past the limit')
})
