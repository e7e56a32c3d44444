// Tries strew's pages in headless Chromium. Each check gets a scratch project of its own.

import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import process from "node:process";
import { URL } from "node:url";
import { checkEditing } from "./editing-page.js";
import { checkFindingsInAWood, checkPreview } from "./preview-page.js";
import { checkReport } from "./report-page.js";

/** @type {((strew: string, project: string) => Promise<void>)[]} */
const CHECKS = [checkReport, checkPreview, checkFindingsInAWood, checkEditing];

const [strew, ...chosen] = process.argv.slice(2);
const checks = CHECKS.filter(({ name }) => chosen.length === 0 || chosen.includes(name));
if (!strew || checks.length < chosen.length) {
  console.error(`usage: node check-pages.js PATH_TO_STREW [${CHECKS.map(({ name }) => name).join("|")}]...`);
  process.exit(2);
}
for (const check of checks) {
  const project = await mkdtemp(path.join(tmpdir(), "strew-pages-"));
  try {
    await cp(new URL("../fixtures", import.meta.url), path.join(project, "fixtures"), { recursive: true });
    await check(path.resolve(strew), project);
    console.log(`${check.name} passed`);
  } finally {
    await rm(project, { recursive: true, force: true });
  }
}
