// Uses the live preview as an artist would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { press, search, settle, shows, view, withPreview } from "./preview-driver.js";

/** @import { Page } from "playwright-core" */

const NAME = "<script>alert(1)</script>";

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

/**
 * Goes to a finding, and clicks its prop.
 * @param {Page} page
 * @param {string} table placements.csv
 * @returns {Promise<string>} the prop's id
 */
async function checkAsking(page, table) {
  await press(page, "Next finding");
  await shows(page, "#inspector .finding", "propped");
  const [mend, card] = [await page.locator(".mend").boundingBox(), await page.locator("#inspector").boundingBox()];
  assert.ok(mend && card && mend.y + mend.height < Math.min(card.y + card.height, 700), "the mend is below the fold");
  assert.match(await page.locator("#inspector pre").innerText(), /pipeline.toml:29\s+count = 30/);
  const stages = await page.locator("#stages button").allInnerTexts();
  assert.deepEqual(await page.locator("#inspector dt").allInnerTexts(), stages);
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
  await page.getByRole("checkbox", { name: NAME }).uncheck();
  assert.notEqual(await picture(page), usual);
  assert.match(await askAboutTheMiddle(page), /Why is nothing here\?/);
  await page.keyboard.press("Escape");
  await page.getByRole("checkbox", { name: NAME }).check();
  assert.equal(await picture(page), usual);

  await press(page, "Family");
  assert.deepEqual(await page.locator("#legend li").allInnerTexts(), ["rock", NAME]);
  const byFamily = await picture(page);
  await press(page, "Gap");
  assert.equal(new Set([usual, byFamily, await picture(page)]).size, 3);
  await press(page, "Material");

  await press(page, "Candidates");
  await shows(page, "#fates li", "passed");
  await search(page, id);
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

/** @type {(page: Page) => Promise<void>} */
async function checkReload(page) {
  const layer = page.getByRole("checkbox", { name: "rocks" });
  const pressed = () => page.locator("#sidebar [aria-pressed=true]").allInnerTexts();
  await layer.uncheck();
  for (const label of ["Seated", "Species", "damp"]) await press(page, label);
  await page.reload();
  await shows(page, "#verdict", "70 props");
  assert.deepEqual([await layer.isChecked(), await pressed()], [false, ["Seated", "Species", "damp"]]);
  await layer.check();
  for (const label of ["Finished", "Material", "None"]) await press(page, label);
}

/** @type {(page: Page) => [number, number, number]} the point that the camera looks at */
function focus(page) {
  const [, x, y, z, yaw, pitch, distance] = view(page).map(Number);
  const level = Math.cos(pitch) * distance;
  return [x - Math.sin(yaw) * level, y + Math.sin(pitch) * distance, z - Math.cos(yaw) * level];
}

/** @type {(page: Page, strew: string, project: string) => Promise<void>} */
async function checkSearch(page, strew, project) {
  /** @type {{ nodes: { name: string, low: number[], high: number[] }[] }} */
  const { nodes } = JSON.parse(execFileSync(strew, ["level", "--json"], { cwd: project, encoding: "utf8" }));
  const hut = nodes.find(({ name }) => name.split("/").includes("Hut"));
  await search(page, "hut");
  const isAtHut = [0, 2].every(
    (axis) => hut && hut.low[axis] < focus(page)[axis] && focus(page)[axis] < hut.high[axis],
  );
  assert.ok(isAtHut, `the camera looks at ${focus(page)}`);
  await search(page, "Rocks");
  assert.ok(Number(view(page)[6]) > 60, "the whole layer is not in view");
  await search(page, "Hutt");
  await shows(page, "#inspector", "did you mean Hut?");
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

  const [x, y, z] = focus(page);
  await press(page, "Walk");
  const start = view(page);
  const [, eyeX, eyeY, eyeZ, heading, gaze] = start.map(Number);
  const turn = Math.atan2(eyeX - x, eyeZ - z) - heading;
  const rise = Math.atan2(y - eyeY, Math.hypot(eyeX - x, eyeZ - z)) - gaze;
  assert.ok(Math.cos(turn) > 0.99 && Math.abs(rise) < 0.3, "the walker has lost what was in view");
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
  await withPreview(strew, project, async (page) => {
    await shows(page, "#verdict", "70 props");
    assert.deepEqual(await page.locator("#layers span").allInnerTexts(), ["rocks", NAME]);
    const id = await checkAsking(page, await readFile(path.join(project, "out/placements.csv"), "utf8"));
    await checkChoices(page, id);
    await checkFields(page);
    await checkSaves(page, project);
    await checkReload(page);
    await checkMoving(page);
    await checkSearch(page, strew, project);
    assert.equal(await page.locator("script").count(), 1);
  });
}

/** Litter in a thick wood, with warnings on some of it. */
const WOOD = `
level.files = ["fixtures/levels/hamlet.glb"]
audit.propped = { threshold = 5, severity = "warning" }
output.formats = ["csv", "report"]
family.tree = { assets = ["fixtures/props/trees/**/*.glb"], rest = "planted" }
family.litter = { assets = ["fixtures/props/litter/*.glb"], rest = "fallen", settle = false, scale = 4 }
region.wood = { center = [-25, -30], radius = 9 }
layer = [
  { family = "tree", on = "Terrain", within = "region:wood", count = 18, spacing = 2 },
  { family = "litter", on = "Terrain", within = "region:wood", count = 16 },
]
`;

/**
 * Goes to findings among trees, and sees each one.
 * @type {typeof checkPreview}
 */
export async function checkFindingsInAWood(strew, project) {
  await writeFile(path.join(project, "pipeline.toml"), WOOD);
  await withPreview(strew, project, async (page) => {
    await shows(page, "#verdict strong", "Passed, with warnings");
    assert.ok((await readFile(path.join(project, "out/report.html"), "utf8")).includes("<h1>Passed, with warnings<"));
    const count = await page.locator("#findings li").count();
    assert.ok(count >= 5, `there are only ${count} findings`);
    for (let step = 0; step < count; step++) {
      await press(page, "Next finding");
      const id = await page.locator("#inspector .id").innerText();
      assert.ok((await askAboutTheMiddle(page)).includes(id), `${id} is hidden`);
    }
  });
}
