import fs from 'node:fs'
import path from 'node:path'
import { chromium } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'

function findChromium() {
  const folders = (process.env.PATH ?? '').split(path.delimiter)
  const found =
    process.env.CHROMIUM ??
    folders
      .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => path.join(folder, name)))
      .find((file) => fs.existsSync(file))
  if (!found) throw new Error('Put chromium on PATH, or set CHROMIUM to the binary.')
  return found
}

/** One browser for a file. Returns the function that opens a page; a page's error fails its test. */
export function useBrowser() {
  let browser
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findChromium() })
  })
  afterAll(() => browser?.close())

  return async (url, options = {}) => {
    const page = await browser.newPage({ viewport: { width: 1440, height: 860 }, ...options })
    const errors = []
    const requests = []
    page.on('pageerror', (error) => errors.push(error.message))
    page.on('console', (message) => {
      if (message.text().includes('Content Security Policy')) errors.push(message.text())
    })
    page.on('request', (request) => requests.push(request.url()))
    onTestFinished(async () => {
      await page.close()
      expect(errors).toEqual([])
    })
    await page.goto(url)
    return {
      page,
      requests,
      cell: (source, target) => page.locator(`[data-source="${source}"] [data-target="${target}"]`),
      texts: (selector) => page.locator(selector).allTextContents(),
      rows: () => page.locator('[data-source] .name').allTextContents(),
      /** `written` or `emitted`. */
      lines: (side) => page.locator(`.${side} .line`).allTextContents(),
      heading: () => page.locator('.detail h2').textContent(),
    }
  }
}
