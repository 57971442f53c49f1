import { expect, test } from 'vitest'
import { useBrowser } from '../support/browser.ts'
import { useStack } from '../support/use-stack.ts'

const stack = useStack()
const openPage = useBrowser()

test('the reference loads only our own files, and can be searched', async (context) => {
  const page = await openPage(context)
  const requested: string[] = []
  const errors: string[] = []
  page.on('request', (request) => requested.push(new URL(request.url()).origin))
  page.on('console', (message) => errors.push(message.text()))
  const response = await page.goto(`${stack.url}/docs`)
  expect(response?.headers()['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/)

  await page.keyboard.press('/')
  await page.keyboard.type('swap_timestamp')
  expect(await page.locator('article:visible h3').allInnerTexts()).toEqual(['POST /v1/metered/sim-swap'])
  expect(new Set(requested)).toEqual(new Set([stack.url]))
  expect(errors).toEqual([])
})
