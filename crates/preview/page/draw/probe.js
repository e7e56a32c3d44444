// Finds what is at a pixel, by drawing a few pixels round it as numbers.

import { read } from "../vector.js";
import { LEVEL } from "./frame.js";

/** @import { Vec3 } from "../types.js" */

/** A small prop is hit from this many pixels away, less one, halved. */
export const PROBE_SIDE = 7;

export class Probe {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.target = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.target);
    for (const [attachment, format] of [
      [gl.COLOR_ATTACHMENT0, gl.RGBA32UI],
      [gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24],
    ]) {
      const buffer = gl.createRenderbuffer();
      gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
      gl.renderbufferStorage(gl.RENDERBUFFER, format, PROBE_SIDE, PROBE_SIDE);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer);
    }
  }

  /**
   * @param {() => void} draw
   * @returns {{ number: number, at: Vec3 } | null} the prop nearest to the middle, or else the level there
   */
  take(draw) {
    const [gl, words] = [this.gl, new Uint32Array(4 * PROBE_SIDE ** 2)];
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.target);
    gl.viewport(0, 0, PROBE_SIDE, PROBE_SIDE);
    gl.clearBufferuiv(gl.COLOR, 0, [0, 0, 0, 0]);
    gl.clearBufferfv(gl.DEPTH, 0, [1]);
    draw();
    gl.readPixels(0, 0, PROBE_SIDE, PROBE_SIDE, gl.RGBA_INTEGER, gl.UNSIGNED_INT, words);
    const middle = (PROBE_SIDE - 1) / 2;
    const pixels = Array.from({ length: PROBE_SIDE ** 2 }, (_, index) => ({
      number: words[4 * index],
      at: read(new Float32Array(words.buffer), 4 * index + 1),
      offset: Math.hypot((index % PROBE_SIDE) - middle, Math.floor(index / PROBE_SIDE) - middle),
    })).sort((a, b) => a.offset - b.offset);
    return pixels.find(({ number }) => number > LEVEL) ?? pixels.find(({ number }) => number === LEVEL) ?? null;
  }
}
