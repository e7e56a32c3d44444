// Makes each kind of edit in the live preview, reloads, undoes it, and finds the files as they were.

import assert from "node:assert/strict";
import { readFile, readdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { PATIENCE_MS, press, search, settle, shows, withPreview } from "./preview-driver.js";

/** @import { Page } from "playwright-core" */
/** @typedef {{ id: string, layer: string, asset: string, x: number, y: number, z: number, heading: number }} Prop */
/** @typedef {[number, number]} Point */

/** With Windows's line ends and none after the last line, which an edit must keep. */
const PIPELINE = `# The green
seed = 1   # lucky
level.files = ["green.obj"]
output.formats = ["csv"]
family.table = { assets = ["fixtures/props/inn/square_table.glb"], rest = "placed" }
family.chair = { assets = ["fixtures/props/inn/chair.glb"], rest = "placed" }
family.bollard = { assets = ["fixtures/props/furniture/bollard.glb"], rest = "planted" }
family.mushroom = { assets = ["fixtures/props/mushrooms/*.glb"], rest = "planted" }

[[layer]]
family = "table"
on = "Terrain"
within = { center = [-4, -8], radius = 1.5 }
count = 1

[[layer]]
family = "chair"
on = "Terrain"
slots = { of = "layer:table", sides = ["front", "back"], distance = 0.4 }

[[layer]]
family = "bollard"
on = "Terrain"
stations = { along = [[-6, -13], [6, -13]], spacing = 2 } # the edge

[[layer]]
family = "mushroom"
on = "Terrain"
within = { min = [-7, -12], max = [7, -2] }   # the green itself
density = 2 # by eye`.replaceAll("\n", "\r\n");

/** The ground rises to the east by this much in each metre. */
const GRADIENT = 0.05;
const LEVEL = "o Terrain\nv -20 -1 -20\nv -20 -1 20\nv 20 1 20\nv 20 1 -20\nf 1 2 3 4\n";

/** The camera looks down on the green from the south. */
const [EYE, PITCH] = [[0, 20, -4], -1.4];
const HALF_VIEW = (25 * Math.PI) / 180;

/** @type {(a: Prop, b: { x: number, z: number }) => number} */
const apart = (a, b) => Math.hypot(a.x - b.x, a.z - b.z);

/** @type {(props: Prop[], layer: string) => Prop[]} */
const of = (props, layer) => props.filter((prop) => prop.layer === layer);

/** @type {(props: Prop[], low: Point, high: Point) => number} */
const mushroomsIn = (props, low, high) =>
  of(props, "mushroom").filter(({ x, z }) => x > low[0] && x < high[0] && z > low[1] && z < high[1]).length;

/** @type {(check: () => Promise<unknown>) => Promise<void>} tries until it passes, since builds come in their own time */
async function eventually(check) {
  for (const start = Date.now(); ; await pause(100)) {
    try {
      return void (await check());
    } catch (error) {
      if (Date.now() - start > PATIENCE_MS / 3) throw error;
    }
  }
}

class Green {
  /** @type {Prop[]} as built with no edit */
  usual = [];

  /**
   * @param {Page} page
   * @param {string} project
   */
  constructor(page, project) {
    this.page = page;
    this.project = project;
  }

  /** @returns {Promise<Record<string, string>>} every file beside the pipeline, a character to a byte */
  async files() {
    const names = (await readdir(this.project, { withFileTypes: true })).filter((entry) => entry.isFile());
    const read = names.map(async ({ name }) => [name, await readFile(path.join(this.project, name), "latin1")]);
    return Object.fromEntries(await Promise.all(read));
  }

  /** @returns {Promise<Prop[]>} */
  async props() {
    const table = await readFile(path.join(this.project, "out/placements.csv"), "utf8");
    const [names, ...rows] = table
      .trim()
      .split("\n")
      .map((line) => line.split(","));
    return rows.map((row) => {
      const [id, layer, asset] = ["id", "layer", "asset"].map((name) => row[names.indexOf(name)]);
      const [x, y, z, qy, qw] = ["x", "y", "z", "qy", "qw"].map((name) => Number(row[names.indexOf(name)]));
      return { id, layer, asset, x, y, z, heading: 2 * Math.atan2(qy, qw) };
    });
  }

  /** @returns {Promise<void>} */
  async lookDown() {
    await this.page.goto(`${this.page.url().split("#")[0]}#orbit,${EYE},0,${PITCH},20`);
    await this.page.waitForTimeout(100);
    await settle(this.page);
  }

  /** @type {(point: Point, above?: number) => Promise<Point>} */
  async pixel([x, z], above = 0) {
    const box = await this.page.locator("canvas").boundingBox();
    assert.ok(box);
    const [across, up, south] = [x - EYE[0], GRADIENT * x + above - EYE[1], z - EYE[2]];
    const ahead = up * Math.sin(PITCH) - south * Math.cos(PITCH);
    const zoom = box.height / 2 / Math.tan(HALF_VIEW) / ahead;
    const rise = up * Math.cos(PITCH) + south * Math.sin(PITCH);
    return [box.x + box.width / 2 + across * zoom, box.y + box.height / 2 - rise * zoom];
  }

  /** @type {(point: Point, above?: number) => Promise<void>} */
  async click(point, above) {
    await this.page.mouse.click(...(await this.pixel(point, above)));
    await settle(this.page);
  }

  /** @type {(points: Point[], above?: number) => Promise<void>} leaves the button down */
  async drag([first, ...rest], above) {
    await this.page.mouse.move(...(await this.pixel(first, above)));
    await this.page.mouse.down();
    for (const point of rest) await this.page.mouse.move(...(await this.pixel(point, above)), { steps: 3 });
  }

  /** @type {(prop: Prop, above: number) => Promise<void>} */
  async select({ id, x, z }, above) {
    await eventually(async () => {
      await this.click([x, z], above);
      assert.deepEqual(await this.page.locator("#inspector .id").allInnerTexts(), [id]);
    });
  }

  /** @type {(tool: string, layer: string) => Promise<void>} */
  async take(tool, layer) {
    await press(this.page, tool);
    await this.page.getByLabel("Layer", { exact: true }).selectOption(layer);
    await settle(this.page);
  }

  /** @type {(check: (props: Prop[]) => unknown) => Promise<void>} */
  async builds(check) {
    await eventually(async () => check(await this.props()));
    await settle(this.page);
  }

  /** @type {(keys: string, files: Record<string, string>) => Promise<void>} */
  async restores(keys, files) {
    await this.page.keyboard.press(keys);
    await eventually(async () => assert.deepEqual(await this.files(), files));
    await settle(this.page);
  }

  /**
   * Makes one edit, and sees its result. After a reload it is undone, redone and undone again.
   * @type {(edit: () => Promise<unknown>, check: (props: Prop[]) => unknown) => Promise<void>}
   */
  async tries(edit, check) {
    const [before, props] = [await this.files(), await this.props()];
    await edit();
    await eventually(async () => assert.notDeepEqual(await this.files(), before));
    await this.builds(check);
    const after = await this.files();
    assert.deepEqual(after["pipeline.toml"].match(/#.*/g), PIPELINE.match(/#.*/g));
    assert.doesNotMatch(after["pipeline.toml"], /[^\r]\n/);
    await this.page.reload();
    await shows(this.page, "#undo:enabled", "Undo");
    await this.restores("Control+z", before);
    await this.restores("Control+Shift+z", after);
    await this.restores("Control+z", before);
    await this.builds((now) => assert.deepEqual(now, props));
    await shows(this.page, "#verdict", `${props.length} props`);
  }
}

/** The height of the table's top, where it is grabbed. */
const TOP = 0.7;

/** @type {(green: Green) => Promise<void>} */
async function checkProps(green) {
  const [{ page, usual }, [table]] = [green, of(green.usual, "table")];
  /** @type {(label: string) => () => Promise<void>} */
  const pressOnTable = (label) => () => green.select(table, TOP).then(() => press(page, label));
  /** @type {(props: Prop[], to: { x: number, z: number }) => void} */
  const isSeatedAt = (props, to) => {
    const [[moved], chairs] = [of(props, "table"), of(props, "chair")];
    assert.ok(apart(moved, to) < 0.2 && Math.cos(moved.heading - table.heading) > 0.999, JSON.stringify(moved));
    assert.ok(Math.abs(moved.y - GRADIENT * moved.x) < 0.005, "it is not on the ground");
    assert.ok(chairs.length === 2 && chairs.every((chair) => apart(chair, moved) < 1.2), "its chairs stayed behind");
  };
  const startDrag = async () => {
    await green.select(table, TOP);
    await green.drag(
      [
        [table.x, table.z],
        [-2, -6],
      ],
      TOP,
    );
    await green.builds((props) => isSeatedAt(props, { x: -2, z: -6 }));
  };
  const move = async () => {
    await startDrag();
    await page.mouse.move(...(await green.pixel([0, -9], TOP)));
    await page.mouse.up();
  };
  await green.tries(move, (props) => isSeatedAt(props, { x: 0, z: -9 }));
  await green.tries(pressOnTable("Turn left"), (props) =>
    assert.ok(Math.cos(of(props, "table")[0].heading - table.heading - Math.PI / 12) > 0.999),
  );
  await green.tries(pressOnTable("Pin"), async () => assert.equal(await page.locator("#held > *").count(), 1));
  await green.tries(pressOnTable("Delete"), (props) =>
    assert.deepEqual([of(props, "table"), of(props, "chair")], [[], []]),
  );
  await green.tries(
    () => green.select(table, TOP).then(() => page.getByLabel("Swap for").selectOption({ label: "chair: chair.glb" })),
    (props) => assert.match(of(props, "table")[0].asset, /chair/),
  );
  await green.tries(
    () => green.take("Add", "bollard").then(() => green.click([3, -6])),
    (props) => {
      assert.equal(of(props, "bollard").length, of(usual, "bollard").length + 1);
      assert.ok(of(props, "bollard").some((prop) => apart(prop, { x: 3, z: -6 }) < 0.2));
    },
  );

  // Escape calls a drag off.
  const untouched = await green.files();
  await startDrag();
  await green.restores("Escape", untouched);
  await page.mouse.up();
  await green.builds((props) => assert.deepEqual(props, usual));
  await shows(page, "#inspector .opening", "Scattered here");

  // A place that was set by hand outlasts Delete, whether by Undo or from the bare ground.
  await move();
  await green.builds((props) => isSeatedAt(props, { x: 0, z: -9 }));
  await green.tries(
    () => press(page, "Delete"),
    (props) => assert.deepEqual(of(props, "table"), []),
  );
  await green.select(of(await green.props(), "table")[0], TOP);
  await press(page, "Delete");
  await shows(page, "#inspector .opening", "deleted by hand");
  await page.keyboard.press("Escape");
  await page.getByRole("checkbox", { name: "mushroom" }).uncheck();
  await settle(page);
  await green.click([table.x, table.z]);
  await shows(page, "#inspector .opening", "was deleted here by hand");
  await page.getByRole("checkbox", { name: "mushroom" }).check();
  await press(page, "Bring it back");
  await green.builds((props) => isSeatedAt(props, { x: 0, z: -9 }));
  for (let step = 0; step < 3; step++) await press(page, "Undo");
  assert.deepEqual(await green.files(), untouched);
  await green.builds((props) => assert.deepEqual(props, usual));
  await page.keyboard.press("Escape");
}

/** @type {(green: Green) => Promise<void>} */
async function checkLayers(green) {
  const { page, usual } = green;
  /** @type {(props: Prop[]) => number} as a share of the usual number, along the line that is painted and drawn round */
  const onTheLine = (props) => mushroomsIn(props, [0, -7.8], [6, -6.2]) / mushroomsIn(usual, [0, -7.8], [6, -6.2]);
  /** @type {(props: Prop[]) => number} */
  const elsewhere = (props) => mushroomsIn(props, [-7, -12], [-2, -2]) / mushroomsIn(usual, [-7, -12], [-2, -2]);
  for (const [brush, least, most] of /** @type {const} */ ([
    ["Thicker", 2, 4],
    ["Thinner", 0.05, 0.6],
    ["Clear", 0, 0],
  ])) {
    const paint = async () => {
      await green.take("Paint", "mushroom");
      await press(page, brush);
      await green.drag([
        [0, -7],
        [6, -7],
      ]);
      await page.mouse.up();
    };
    await green.tries(paint, (props) => {
      assert.ok(onTheLine(props) >= least && onTheLine(props) <= most, `${brush} gave ${onTheLine(props)}`);
      assert.equal(elsewhere(props), 1);
    });
  }

  /** @type {(layer: string, shape: string, points: Point[]) => () => Promise<void>} */
  const draw = (layer, shape, points) => async () => {
    await green.take("Draw", layer);
    await page.getByLabel("Shape").selectOption(shape);
    for (const point of points) await green.click(point);
    await page.keyboard.press("Enter");
  };
  /** @type {(props: Prop[]) => void} */
  const isCleared = (props) => assert.deepEqual([onTheLine(props), elsewhere(props)], [0, 1]);
  await green.tries(
    draw("mushroom", "Keep out of a region", [
      [-0.5, -8.5],
      [6.5, -8.5],
      [6.5, -5.5],
      [-0.5, -5.5],
    ]),
    isCleared,
  );
  await green.tries(
    draw("mushroom", "Keep off a path", [
      [0, -7],
      [6, -7],
    ]),
    isCleared,
  );
  await green.tries(
    draw("mushroom", "Keep inside a region", [
      [7.5, -10],
      [10, -7],
      [7.5, -4],
    ]),
    (props) => assert.ok(mushroomsIn(props, [7.4, -10], [10, -4]) > 5 && elsewhere(props) === 1),
  );
  await green.tries(
    draw("bollard", "Follow a path", [
      [3, -10],
      [3, -3],
    ]),
    (props) =>
      assert.ok(of(props, "bollard").length === 4 && of(props, "bollard").every(({ x }) => Math.abs(x - 3) < 0.2)),
  );

  /** @type {(props: Prop[]) => number} */
  const growth = (props) => of(props, "mushroom").length / of(usual, "mushroom").length;
  const type = async () => {
    await green.take("Numbers", "mushroom");
    await page.getByLabel("density", { exact: true }).fill("1");
    await page.keyboard.press("Enter");
  };
  await green.tries(type, (props) => assert.ok(Math.abs(growth(props) - 0.5) < 0.1));
  const slide = async () => {
    await green.take("Numbers", "mushroom");
    const box = await page.getByLabel("density slider").boundingBox();
    assert.ok(box);
    await page.mouse.move(box.x + box.width * 0.6, box.y + box.height / 2);
    await page.mouse.down();
    await green.builds((props) => assert.ok(growth(props) > 1.5, "the result was not shown while the slider was held"));
    await page.mouse.move(box.x + box.width, box.y + box.height / 2);
    await page.mouse.up();
  };
  await green.tries(slide, (props) => assert.ok(growth(props) > 2.5));

  const before = await green.files();
  await green.take("Numbers", "mushroom");
  await page.getByLabel("density", { exact: true }).fill("-1");
  await page.keyboard.press("Enter");
  await shows(page, "#notice", "density");
  assert.deepEqual(await green.files(), before);
  await press(page, "Select");
  await press(page, "Dismiss");
}

/** @type {(green: Green) => Promise<void>} */
async function checkAnotherSeed(green) {
  const [{ page, project }, [pinned, deleted]] = [green, of(green.usual, "mushroom")];
  for (const [{ id }, label] of /** @type {const} */ ([
    [pinned, "Pin"],
    [deleted, "Delete"],
  ])) {
    await search(page, id);
    await press(page, label);
    await shows(page, "#inspector .opening", "by hand");
  }
  await writeFile(path.join(project, "pipeline.toml"), PIPELINE.replace("seed = 1", "seed = 2"));
  await shows(page, "#edits li", "stale");
  await green.tries(
    () => press(page, "Clear 1 stale"),
    async () => assert.deepEqual(await page.locator("#edits strong").allInnerTexts(), ["pinned"]),
  );
  await green.tries(
    () =>
      page
        .locator("#edits button", { hasText: "pinned" })
        .click()
        .then(() => press(page, "Delete")),
    (props) => assert.ok(props.every(({ id }) => id !== pinned.id)),
  );
}

/**
 * @param {string} strew the binary
 * @param {string} project a scratch folder that holds a copy of `fixtures`
 * @returns {Promise<void>}
 */
export async function checkEditing(strew, project) {
  await writeFile(path.join(project, "green.obj"), LEVEL);
  await writeFile(path.join(project, "pipeline.toml"), PIPELINE);
  await withPreview(strew, project, async (page) => {
    const green = new Green(page, project);
    await shows(page, "#verdict", "Clean");
    green.usual = await green.props();
    await green.lookDown();
    await checkProps(green);
    await checkLayers(green);
    await checkAnotherSeed(green);
  });
}
