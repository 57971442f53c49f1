import type { BrowserContextOptions } from 'playwright-core'
import { expect, type TestContext } from 'vitest'
import { useBrowser } from '../support/browser.ts'
import { eventually } from '../support/helpers.ts'
import type { Stack } from '../support/stack.ts'

export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true }

/** Opens the console. The test fails if its script throws, breaks the content policy or calls another origin. */
export function useConsole(stack: Stack) {
  const openPage = useBrowser()
  return async (context: TestContext, options?: BrowserContextOptions) => {
    const page = await openPage(context, options)
    const faults: string[] = []
    page.setDefaultTimeout(60_000)
    page.on('pageerror', (error) => faults.push(error.message))
    page.on('console', (line) => line.text().startsWith('Failed to load resource') || faults.push(line.text()))
    page.on(
      'request',
      (request) => request.url().startsWith(stack.url) || request.isNavigationRequest() || faults.push(request.url()),
    )
    context.onTestFinished(() => expect(faults).toEqual([]))
    await page.goto(stack.url)

    const field = (label: string) => page.getByLabel(label, { exact: true }).filter({ visible: true })
    const press = (name: string | RegExp) => page.getByRole('button', { name, exact: true }).click()
    const go = (name: string) => page.getByRole('navigation').getByRole('link', { name, exact: true }).click()
    const readRows = async (name: string) => {
      const rows = page.getByRole('table', { name, exact: true }).locator('tbody tr')
      return (await rows.allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim())
    }
    const verdict = page.locator('.verdict:not(.waiting):visible')
    const choose = async (text: string, check: string) => {
      await field('What to check').fill(text)
      await page.locator(`input[value="${check}"]`).check()
    }
    return {
      page,
      field,
      press,
      go,
      verdict,
      choose,
      readRows,
      rows: (name: string) => eventually(() => readRows(name)),
      async signIn(key: string) {
        await field('API key').fill(key)
        await press('Sign in')
        await page.getByRole('button', { name: 'Sign out' }).waitFor()
      },
      async signInAsOperator() {
        await go('Providers')
        await field('Admin token').fill(stack.getSettings().ADMIN_TOKEN ?? '')
        await page.keyboard.press('Enter')
        await page.getByText('Checks available').waitFor()
      },
      /** Returns the text of the verdict. */
      async run(text: string, check: string) {
        await choose(text, check)
        await press(/^Run/)
        return verdict.innerText()
      },
    }
  }
}
