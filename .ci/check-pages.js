// Tries strew's pages in headless Chromium. Each check gets a scratch project of its own.

import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import process from "node:process";
import { URL } from "node:url";
import { checkPreview } from "./preview-page.js";
import { checkReport } from "./report-page.js";

/** @type {((strew: string, project: string) => Promise<void>)[]} */
const CHECKS = [checkReport, checkPreview];

const [strew] = process.argv.slice(2);
if (!strew) {
  console.error("usage: node check-pages.js PATH_TO_STREW");
  process.exit(2);
}
for (const check of CHECKS) {
  const project = await mkdtemp(path.join(tmpdir(), "strew-pages-"));
  try {
    await cp(new URL("../fixtures", import.meta.url), path.join(project, "fixtures"), { recursive: true });
    await check(path.resolve(strew), project);
    console.log(`${check.name} passed`);
  } finally {
    await rm(project, { recursive: true, force: true });
  }
}
