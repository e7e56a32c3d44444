// Starts the live preview, and the steps that every check of its page takes.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { URL } from "node:url";
import { withPage } from "./browser.js";

/** @import { Page } from "playwright-core" */

export const PATIENCE_MS = 90_000;

/** @type {(page: Page) => Promise<void>} waits until all that was asked for is answered and drawn */
export async function settle(page) {
  await page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });
}

/** @type {(page: Page, selector: string, text: string | RegExp) => Promise<void>} */
export async function shows(page, selector, text) {
  await page.locator(selector, { hasText: text }).first().waitFor();
  await settle(page);
}

/** @type {(page: Page, label: string) => Promise<void>} */
export async function press(page, label) {
  await page.getByRole("button", { name: label, exact: true }).click();
  await settle(page);
}

/** @type {(page: Page, text: string) => Promise<void>} */
export async function search(page, text) {
  await page.getByRole("searchbox").fill(text);
  await page.keyboard.press("Enter");
  await settle(page);
}

/** @type {(page: Page) => string[]} the gait, the eye, the yaw, the pitch and the distance */
export const view = (page) => new URL(page.url()).hash.slice(1).split(",");

/**
 * @param {string} strew the binary
 * @param {string} project a folder with a pipeline
 * @param {(page: Page) => Promise<void>} check
 * @returns {Promise<void>}
 */
export async function withPreview(strew, project, check) {
  const watch = spawn(strew, ["watch", "--serve", "--port", "0"], {
    cwd: project,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const ended = once(watch, "exit");
  try {
    /** @type {URL} */
    const url = await new Promise((resolve, reject) => {
      let said = "";
      createInterface(watch.stderr).on("line", (line) => {
        said += `${line}\n`;
        if (line.includes("Watching")) resolve(new URL(line.slice(line.indexOf("http"))));
      });
      ended.then(() => reject(new Error(said)));
    });
    await withPage(url, (page) => (page.setDefaultTimeout(PATIENCE_MS), check(page)));
  } finally {
    watch.kill();
    await ended;
  }
}
