// Uses the live preview as an artist would.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { createInterface } from "node:readline";
import { URL } from "node:url";
import { withPage } from "./browser.js";

/** @import { Page } from "playwright-core" */

const NAME = "<script>alert(1)</script>";
const PATIENCE_MS = 90_000;

/** @type {(litter: string) => string} litter held to an angle that some of it must exceed, and rocks elsewhere */
const pipeline = (litter) => `
seed = 1
level.files = ["fixtures/levels/hamlet.glb"]
audit.propped.threshold = 5
output.formats = ["csv"]

[family.rock]
assets = ["fixtures/props/rocks/*.glb"]
rest = "planted"

[family.${JSON.stringify(NAME)}]
assets = ["fixtures/props/litter/*.glb"]
rest = "fallen"
settle = false

[[layer]]
name = "rocks"
family = "rock"
on = ["Terrain*"]
count = 40
spacing = 3

[[layer]]
name = ${JSON.stringify(NAME)}
id = "litter"
family = ${JSON.stringify(NAME)}
on = ["Footway*"]
spacing = 1.5
${litter}

[field.damp]
wetness = { reach = 20 }
`;

/** @type {(page: Page) => Promise<void>} waits until all that was asked for is answered and drawn */
async function settle(page) {
  await page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });
}

/** @type {(page: Page, selector: string, text: string) => Promise<void>} */
async function shows(page, selector, text) {
  await page.locator(selector, { hasText: text }).first().waitFor();
  await settle(page);
}

/** @type {(page: Page) => Promise<string>} clicks the middle of the view, and gives the card that opens */
async function askAboutTheMiddle(page) {
  await page.keyboard.press("Escape");
  await settle(page);
  await page.locator("canvas").click();
  await shows(page, "#inspector h2", "");
  return page.locator("#inspector").innerText();
}

/** @type {(page: Page) => Promise<string>} the pixels in the middle of the view */
async function picture(page) {
  await settle(page);
  const box = await page.locator("canvas").boundingBox();
  assert.ok(box);
  const clip = { x: box.x + box.width / 2 - 40, y: box.height / 2 - 40, width: 80, height: 80 };
  return (await page.screenshot({ clip })).toString("base64");
}

/** @type {(page: Page) => string[]} the gait, the eye, and so on */
const view = (page) => new URL(page.url()).hash.slice(1).split(",");

/** @type {(page: Page, label: string) => Promise<void>} */
async function press(page, label) {
  await page.getByRole("button", { name: label, exact: true }).click();
  await settle(page);
}

/**
 * Goes to a finding, and clicks its prop.
 * @param {Page} page
 * @param {string} table placements.csv
 * @returns {Promise<string>} the prop's id
 */
async function checkAsking(page, table) {
  await press(page, "Next finding");
  await shows(page, "#inspector dd", "propped");
  const id = await page.locator("#inspector .id").innerText();
  const row = table.split("\n").find((line) => line.startsWith(`${id},`));
  assert.ok(row, `${id} is not in placements.csv`);
  const [x, , z] = row.split(",").slice(4).map(Number);
  assert.ok(Math.hypot(Number(view(page)[1]) - x, Number(view(page)[3]) - z) < 3, "the camera is not at the finding");
  const story = await askAboutTheMiddle(page);
  assert.ok(story.includes(id) && story.includes(NAME) && story.includes("Footway"), story);
  return id;
}

/** @type {(page: Page, id: string) => Promise<void>} with that prop in the middle of the view */
async function checkChoices(page, id) {
  await page.keyboard.press("Escape");
  const usual = await picture(page);
  await page.getByLabel(NAME).uncheck();
  assert.notEqual(await picture(page), usual);
  assert.match(await askAboutTheMiddle(page), /Why is nothing here\?/);
  await page.keyboard.press("Escape");
  await page.getByLabel(NAME).check();
  assert.equal(await picture(page), usual);

  await press(page, "Family");
  assert.deepEqual(await page.locator("#legend li").allInnerTexts(), ["rock", NAME]);
  const byFamily = await picture(page);
  await press(page, "Gap");
  assert.equal(new Set([usual, byFamily, await picture(page)]).size, 3);
  await press(page, "Material");

  await press(page, "Candidates");
  await shows(page, "#fates li", "passed");
  await page.getByRole("searchbox").fill(id);
  await page.keyboard.press("Enter");
  await shows(page, "#inspector .id", id);
  assert.ok((await askAboutTheMiddle(page)).includes(id), "its candidate's dot cannot be clicked");
  await press(page, "Finished");
}

/** @type {(page: Page) => Promise<void>} */
async function checkFields(page) {
  await page.keyboard.press("Escape");
  const usual = await picture(page);
  await press(page, "damp");
  assert.deepEqual(await page.locator("#field-legend li").allInnerTexts(), ["0.00", "0.25", "0.50", "0.75", "1.00"]);
  assert.notEqual(await picture(page), usual);
  await press(page, "None");
  assert.equal(await picture(page), usual);
}

/** @type {(page: Page, project: string) => Promise<void>} */
async function checkSaves(page, project) {
  const save = (/** @type {string} */ litter) => writeFile(path.join(project, "pipeline.toml"), pipeline(litter));
  await page.keyboard.press("Escape");
  const [before, pixels] = [view(page), await picture(page)];
  /** @type {string[]} */
  const fetched = [];
  page.on("request", (request) => request.url().includes("/piece/") && fetched.push(request.url()));
  await save("count = 31");
  await shows(page, "#verdict", "71 props");
  assert.equal(new Set(fetched).size, 1, `one more prop fetched ${fetched}`);

  await save(`count = ${JSON.stringify(NAME)}`);
  await shows(page, "#mistakes mark", NAME);
  assert.ok((await page.locator("#mistakes").innerText()).includes("pipeline.toml:29"));
  assert.equal(await picture(page), pixels);
  await save("count = 30");
  await shows(page, "#verdict", "70 props");
  assert.ok(await page.locator("#mistakes").isHidden());
  assert.deepEqual(view(page), before);
}

/** @type {(page: Page, project: string, id: string) => Promise<void>} */
async function checkEdits(page, project, id) {
  const edits = () => readFile(path.join(project, "pipeline.edits.toml"), "utf8");
  assert.ok((await askAboutTheMiddle(page)).includes(id));
  await press(page, "Pin");
  await shows(page, "#inspector dd", "held by hand");
  assert.ok((await edits()).includes(`${id} = { at`));
  await press(page, "Delete");
  await shows(page, "#inspector dd", "deleted by hand");
  assert.ok((await edits()).includes(`${id} = "delete"`));
  assert.match(await askAboutTheMiddle(page), /Why is nothing here\?/);
}

/** @type {(page: Page) => Promise<void>} with the ground in the middle of the view */
async function checkMoving(page) {
  await page.keyboard.press("Escape");
  const [height, , pitch, distance] = [2, 4, 5, 6].map((index) => Number(view(page)[index]));
  const [ground, yaw] = [height + Math.sin(pitch) * distance, view(page)[4]];
  await page.mouse.move(700, 300);
  await page.mouse.down();
  await page.mouse.move(760, 300, { steps: 2 });
  await page.mouse.up();
  await settle(page);
  assert.ok(Math.abs(Number(yaw) - 0.3 - Number(view(page)[4])) < 0.01, "a drag did not orbit");

  await press(page, "Walk");
  const start = view(page);
  await page.keyboard.press("KeyW", { delay: 500 });
  await settle(page);
  const end = view(page);
  assert.ok(end[0] === "walk" && end[1] !== start[1], "W did not walk");
  assert.ok(Math.abs(Number(end[2]) - ground - 1.7) < 0.5, `the eye is at ${end[2]}, over ground at ${ground}`);
}

/**
 * @param {string} strew the binary
 * @param {string} project a scratch folder that holds a copy of `fixtures`
 * @returns {Promise<void>}
 */
export async function checkPreview(strew, project) {
  await writeFile(path.join(project, "pipeline.toml"), pipeline("count = 30"));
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
    await withPage(url, async (page) => {
      page.setDefaultTimeout(PATIENCE_MS);
      await shows(page, "#verdict", "70 props");
      assert.deepEqual(await page.locator("#layers span").allInnerTexts(), ["rocks", NAME]);
      const id = await checkAsking(page, await readFile(path.join(project, "out/placements.csv"), "utf8"));
      await checkChoices(page, id);
      await checkFields(page);
      await checkSaves(page, project);
      await checkEdits(page, project, id);
      await checkMoving(page);
      assert.equal(await page.locator("script").count(), 1);
    });
  } finally {
    watch.kill();
    await ended;
  }
}
