// Shows the id and figures of the prop nearest a click on a map.

/** In pixels. */
const REACH = 24;

/**
 * @param {Element} map
 * @param {MouseEvent} click
 * @returns {SVGElement | undefined}
 */
function nearestProp(map, click) {
  let nearest;
  let least = REACH;
  for (const prop of /** @type {NodeListOf<SVGElement>} */ (map.querySelectorAll("[data-id]"))) {
    const { x, y, width, height } = prop.getBoundingClientRect();
    const distance = Math.hypot(x + width / 2 - click.clientX, y + height / 2 - click.clientY);
    if (distance < least) {
      [nearest, least] = [prop, distance];
    }
  }
  return nearest;
}

/**
 * @param {Element} map
 * @param {SVGElement} prop
 */
function show(map, prop) {
  map.querySelector(".chosen")?.classList.remove("chosen");
  prop.classList.add("chosen");
  const id = document.createElement("code");
  id.textContent = prop.dataset.id ?? "";
  map
    .querySelector("figcaption")
    ?.replaceChildren(id, `${prop.parentElement?.dataset.family} · ${prop.dataset.figures}`);
}

for (const map of document.querySelectorAll(".map")) {
  map.querySelector("svg")?.addEventListener("click", (click) => {
    const prop = nearestProp(map, click);
    if (prop) {
      show(map, prop);
    }
  });
}
