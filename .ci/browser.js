// Headless Chromium for the checks of strew's pages.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import process from "node:process";
import { URL } from "node:url";
import { chromium } from "playwright-core";

/** @returns {string} the browser that `CHROMIUM` names, or else the one on the `PATH` */
function findChromium() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const found = process.env.CHROMIUM ?? folders.map((folder) => path.join(folder, "chromium")).find(existsSync);
  assert.ok(found, "install chromium, or set CHROMIUM to a browser's path");
  return found;
}

/**
 * Opens a page and runs a check on it. A console error, an exception, a dialog or a request to elsewhere fails it.
 * @param {URL} url a file, or a server on loopback
 * @param {(page: import("playwright-core").Page) => Promise<void>} check
 * @returns {Promise<void>}
 */
export async function withPage(url, check) {
  // With no GPU, WebGL needs the software renderer.
  const args = ["--disable-quic", "--enable-unsafe-swiftshader"];
  const browser = await chromium.launch({ executablePath: findChromium(), args });
  try {
    const page = await browser.newPage({ viewport: { width: 1100, height: 700 } });
    /** @type {string[]} */
    const problems = [];
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("dialog", (dialog) => {
      problems.push(`a dialog said ${dialog.message()}`);
      return dialog.dismiss();
    });
    await page.route("**", (route) => {
      const asked = new URL(route.request().url());
      if (url.protocol === "file:" ? asked.href === url.href : asked.origin === url.origin) {
        return route.continue();
      }
      problems.push(`the page asked for ${asked.href}`);
      return route.abort();
    });
    await page.goto(url.href);
    await check(page);
    assert.deepEqual(problems, []);
  } finally {
    await browser.close();
  }
}
