// Joins the view, its controls and the panels, and follows the builds.

import { Controls, isTaken } from "./camera/controls.js";
import { home } from "./camera/framing.js";
import { choices, find } from "./panels/dom.js";
import { Findings } from "./panels/findings.js";
import { Inspector } from "./panels/inspector.js";
import { Settings } from "./panels/settings.js";
import { showStatus, showTrouble } from "./panels/status.js";
import { follow } from "./server.js";
import { Viewport } from "./viewport.js";
import { paletteFor } from "./world/colours.js";

const HINTS = {
  orbit: "Drag to orbit · right-drag to pan · wheel to zoom · click to ask",
  walk: "Drag to look · W A S D to walk · Shift to run · click to ask",
};

/** @type {(canvas: HTMLCanvasElement, gl: WebGL2RenderingContext) => void} */
function start(canvas, gl) {
  const palette = paletteFor("material", []);
  const viewport = new Viewport(canvas, gl, {
    hidden: new Set(),
    stage: null,
    field: null,
    palette,
    ceiling: Infinity,
    selected: null,
  });
  const { camera, world } = viewport;
  const settings = new Settings(viewport);
  const inspector = new Inspector(viewport, (at, id) => settings.reveal(at, id));
  const findings = new Findings((finding) => inspector.visit(finding));
  const controls = new Controls(viewport, (pixel) => {
    const picked = viewport.pick(pixel, true);
    if (picked?.id || !findings.visitRingAt(pixel)) inspector.point(picked);
  });
  const showGait = choices(
    find("#gaits"),
    [
      [false, "Orbit"],
      [true, "Walk"],
    ],
    (isWalking) => controls.setWalking(isWalking),
  );
  const goHome = () => (camera.flyTo(...home(viewport)), viewport.redraw());
  let isAimed = camera.restore(location.hash.slice(1));

  viewport.steer = (seconds) => controls.advance(seconds);
  viewport.onDrawn = (shown, isAtRest) => {
    findings.showRings(viewport, inspector.marked);
    showGait(camera.isWalking);
    find("#hint").textContent = camera.isWalking ? HINTS.walk : HINTS.orbit;
    if (!isAtRest) return;
    settings.showHeld(shown);
    if (isAimed) history.replaceState(null, "", `#${camera}`);
  };

  /** @type {Record<string, (() => void) | undefined>} */
  const shortcuts = {
    "[": () => settings.stepStage(-1),
    "]": () => settings.stepStage(1),
    n: () => findings.step(1),
    p: () => findings.step(-1),
    h: goHome,
    escape: () => inspector.close(),
  };
  addEventListener("keydown", (event) => isTaken(event) || shortcuts[event.key.toLowerCase()]?.());
  addEventListener("hashchange", () => camera.restore(location.hash.slice(1)) && viewport.replan());
  find("#home").addEventListener("click", goHome);
  find("#go-to").addEventListener("submit", (event) => {
    event.preventDefault();
    const field = /** @type {HTMLInputElement} */ (find("#go-to input"));
    if (field.value.trim()) inspector.goTo(field.value.trim());
    field.blur();
  });

  /** @type {string | undefined} */
  let title;
  follow((news) => {
    showStatus(news);
    // Another project has taken the port.
    if (news && news.title !== (title ??= news.title)) location.replace(location.pathname);
    if (!news?.build) return;
    world.adopt(news.build.overview);
    if (!isAimed) camera.lookAt(...home(viewport));
    isAimed = true;
    settings.refresh();
    findings.refresh(news.build.summary);
    if (!news.mistakes?.length) inspector.refresh();
  });
}

const canvas = /** @type {HTMLCanvasElement} */ (find("canvas"));
const gl = canvas.getContext("webgl2", { alpha: false, stencil: true, powerPreference: "high-performance" });
if (gl) {
  canvas.addEventListener("webglcontextlost", (event) => {
    event.preventDefault();
    showTrouble("The graphics driver dropped this page", "Reload it to go on from the same view.", []);
  });
  canvas.addEventListener("webglcontextrestored", () => location.reload());
  start(canvas, gl);
} else {
  showTrouble("This browser has no WebGL2", "Turn on its graphics acceleration, or use strew render.", []);
}
