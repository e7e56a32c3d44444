// Decides which pieces of a build to hold for a point of view, and says which of them have arrived.

import { Mesh } from "../draw/mesh.js";
import { Texture } from "../draw/texture.js";
import { layerOf } from "../ids.js";
import { unpack } from "../server.js";
import { clamp, distanceToBox } from "../vector.js";
import { Chunk } from "./chunk.js";
import { Store } from "./store.js";

/** @import { Layer, Overview, Tile, Vec3 } from "../types.js" */
/** @import { Palette } from "./colours.js" */
/** @import { Want } from "./store.js" */

/**
 * What the user has chosen to see.
 * @typedef {object} Choices
 * @property {Set<string>} hidden layers' ids
 * @property {string | null} stage null for the finished props
 * @property {string | null} field the name of one to paint on the ground
 * @property {Palette} palette
 * @property {number} ceiling nothing above this height is drawn
 * @property {string | null} selected a prop's id
 * @property {Vec3 | null} carried where the selected prop's pivot is drawn while it is dragged
 */

/** @typedef {{ scenery: Mesh[], chunks: { chunk: Chunk, meshes: (Mesh | undefined)[] }[] }} Shown */

/** No more props and marks are held than about this, the largest in the view first. */
const MOST_HELD = 300_000;
/** In a larger build, a tile is not fetched until its props would span this angle. */
const LEAST_ANGLE = 0.001;
/** The samples of a heightmap are at most this angle apart. */
const COARSEST_ANGLE = 0.012;
const HURRIED_ANGLE = 0.1;
const COARSEST_STRIDE = 64;
/** A field is shown on only the nearest so many tiles, since each is a mesh at full detail. */
const MOST_FIELD_TILES = 100;

export class World {
  /** @type {Overview} */
  overview = { tileSize: 1, mostCandidates: 0, scenery: [], fields: [], layers: [], edits: [] };
  /** The least and greatest height of the level. */
  heights = [0, 0];
  /** Whether the plan leaves out anything that the user has chosen to see. */
  isPartial = false;
  /** @type {{ slot: string, name: string }[]} */
  #scenery = [];
  /** @type {{ slot: string, name: string, layer: Layer }[]} */
  #tiles = [];
  /** @type {Map<string, string>} what each slot showed last, which stays until its successor arrives */
  #showing = new Map();

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {() => void} onChange
   */
  constructor(gl, onChange) {
    this.gl = gl;
    this.store = new Store(onChange);
  }

  /** @type {(overview: Overview) => void} */
  adopt(overview) {
    const low = overview.scenery.reduce((least, entry) => Math.min(least, entry.low[1]), Infinity);
    const high = overview.scenery.reduce((most, entry) => Math.max(most, entry.high[1]), -Infinity);
    this.store.retryAll();
    this.overview = overview;
    this.heights = low <= high ? [low, high] : [0, 0];
  }

  /** @type {(id: string) => Layer | undefined} of a prop */
  layerOf(id) {
    return this.overview.layers.find((layer) => layer.id === layerOf(id));
  }

  /** @type {(id: string) => Vec3 | undefined} if the prop is on a tile that is held */
  pivotOf(id) {
    const chunk = this.shown().chunks.find((it) => it.chunk.find(id) >= 0)?.chunk;
    return chunk?.pivot(chunk.find(id));
  }

  /**
   * @param {Vec3} eye
   * @param {Choices} choices
   * @param {boolean} isCoarse
   * @returns {void}
   */
  plan(eye, choices, isCoarse) {
    const angle = isCoarse ? HURRIED_ANGLE : COARSEST_ANGLE;
    const field = this.overview.fields.find(({ name }) => name === choices.field);
    const scenery = (field ?? this.overview).scenery.map(({ slot, key, low, high, step }) => {
      const distance = distanceToBox(eye, low, high);
      const stride = step ? clamp(2 ** Math.floor(Math.log2((distance * angle) / step)), 1, COARSEST_STRIDE) : 1;
      return { slot, name: `${key}/${stride}`, distance };
    });
    this.#scenery = scenery.sort((a, b) => a.distance - b.distance).slice(0, field ? MOST_FIELD_TILES : Infinity);
    const { stage, palette } = choices;
    /** @type {(tile: Tile) => string} */
    const name = (tile) =>
      stage ? `${tile.stages}/${stage}` : `${palette.colouring === "gap" ? tile.measured : tile.finished}/1`;
    this.#tiles = this.#largest(eye, choices).map(({ layer, tile }) => ({
      slot: `${tile.x},${tile.z} ${layer.id}`,
      name: name(tile),
      layer,
    }));
  }

  /**
   * @param {Vec3} eye
   * @param {Choices} choices
   * @returns {{ layer: Layer, tile: Tile }[]} the tiles whose props look largest, as many as may be held
   */
  #largest(eye, { hidden, stage, palette }) {
    const [{ tileSize: size, mostCandidates, layers }, [low, high]] = [this.overview, this.heights];
    const tiles = layers
      .filter((layer) => !hidden.has(layer.id))
      .flatMap((layer) =>
        layer.tiles
          .filter((tile) => (stage ? tile.candidates : tile.count) > 0)
          .map((tile) => {
            const [x, z] = [tile.x * size, tile.z * size];
            const angle = layer.reach / (1 + distanceToBox(eye, [x, low, z], [x + size, high, z + size]));
            return { layer, tile, angle, weight: stage ? Math.min(tile.candidates, mostCandidates) : tile.count };
          }),
      )
      .sort((a, b) => b.angle - a.angle);
    const isSampled = Boolean(stage) && tiles.some(({ tile }) => tile.candidates > mostCandidates);
    this.isPartial = isSampled || tiles.reduce((sum, tile) => sum + tile.weight, 0) > MOST_HELD;
    // Marks and tinted props are drawn however small they are.
    const leastAngle = this.isPartial && !stage && palette.colouring === "material" ? LEAST_ANGLE : 0;
    let held = 0;
    return tiles.filter(({ angle, weight }) => angle >= leastAngle && (held += weight) - weight < MOST_HELD);
  }

  /** @returns {Shown} what there is of the plan. The rest is fetched. */
  shown() {
    const [{ gl, store }, before, showing] = [this, this.#showing, new Map()];
    /** @type {[Want[], Want[]]} meshes, then the rest */
    const [urgent, later] = [[], []];
    /** @type {<T>(wants: Want[], slot: string, name: string, make: (bytes: ArrayBuffer) => T & object) => T | undefined} */
    const need = (wants, slot, name, make) => {
      if (!store.get(name)) {
        wants.push({ name, make });
        name = before.get(slot) ?? name;
      }
      showing.set(slot, name);
      return store.get(name);
    };
    /** @type {(slot: string, name: string) => Mesh | undefined} */
    const mesh = (slot, name) => {
      const found = need(urgent, slot, name, (bytes) => new Mesh(gl, unpack(bytes)));
      for (const part of found?.parts ?? []) {
        if (!part.data.texture) continue;
        const name = `${part.data.texture.key}/1`;
        part.texture = store.get(name);
        if (!part.texture) urgent.push({ name, make: (bytes) => Texture.decode(gl, bytes) });
      }
      return found;
    };
    /** @type {Map<Layer, (Mesh | undefined)[]>} */
    const kinds = new Map();
    /** @type {(layer: Layer) => (Mesh | undefined)[]} */
    const meshesOf = (layer) => {
      const meshes =
        kinds.get(layer) ??
        layer.kinds.map((kind, index) =>
          kind.mesh ? mesh(`kind ${index} ${layer.id}`, `${kind.mesh.key}/1`) : undefined,
        );
      kinds.set(layer, meshes);
      return meshes;
    };
    const scenery = this.#scenery.flatMap(({ slot, name }) => mesh(slot, name) ?? []);
    const chunks = this.#tiles.flatMap(({ slot, name, layer }) => {
      const chunk = need(later, slot, name, (bytes) => new Chunk(unpack(bytes), layer));
      if (chunk && showing.get(slot) === name) chunk.adopt(layer);
      meshesOf(layer);
      return chunk ? { chunk, meshes: meshesOf(chunk.layer) } : [];
    });
    this.#showing = showing;
    store.fetch(urgent.concat(later));
    return { scenery, chunks };
  }
}
