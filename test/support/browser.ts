import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { type Browser, type BrowserContextOptions, chromium } from 'playwright-core'
import { afterAll, type TestContext } from 'vitest'

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome']

/** Keep the browser from calling anyone. Playwright adds a new profile, headless mode and --no-sandbox. */
const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
]

function findChromium(): string | undefined {
  const folders = process.env.PATH?.split(delimiter) ?? []
  return (
    process.env.CHROMIUM || PROGRAMS.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync)
  )
}

/** One browser for the enclosing file. The function opens a page, or skips the test where there is no Chromium. */
export function useBrowser() {
  let launching: Promise<Browser> | undefined
  afterAll(async () => (await launching)?.close())

  return async ({ skip, onTestFinished }: TestContext, options?: BrowserContextOptions) => {
    const executablePath = findChromium()
    skip(!executablePath, 'No Chromium: put it on PATH, or set CHROMIUM to its path')
    launching ??= chromium.launch({ executablePath, args: FLAGS })
    const page = await (await launching).newPage(options)
    onTestFinished(() => page.close())
    return page
  }
}
