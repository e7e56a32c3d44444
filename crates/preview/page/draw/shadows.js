// Three shadow maps. The sun has a sharp one round the focus and a wide one beyond it. The sky has one of the near props
// from above, so that those in the shade or indoors are still seen to touch the ground.

import { DOWNWARD, Lens } from "../camera/lens.js";
import { UP, add, cross, dot, scale, subtract, unit } from "../vector.js";
import { SUN } from "./shaders.js";

/** @import { Camera } from "../camera/camera.js" */
/** @import { Axes } from "../camera/lens.js" */
/** @import { Vec3 } from "../types.js" */
/** @typedef {{ lens: Lens, texel: number }} Cascade */

const SIDE = 2048;
/** How far outside a map's box, toward the sun, a caster may be. */
const CASTERS_REACH = 200;

const right = unit(cross(UP, SUN));
const SUNWISE = { right, up: cross(SUN, right), forward: scale(SUN, -1) };

/**
 * The box keeps to a few sizes and moves by whole texels, so that shadows do not crawl.
 * @param {Axes} axes
 * @param {Vec3} eye
 * @param {Vec3} centre
 * @param {number} reach
 * @returns {Cascade}
 */
function cascade(axes, eye, centre, reach) {
  const radius = Math.SQRT2 ** Math.ceil(2 * Math.log2(reach));
  const texel = (2 * radius) / SIDE;
  const snapped = [axes.right, axes.up].reduce((at, axis) => add(at, axis, -(dot(centre, axis) % texel)), centre);
  return { lens: Lens.parallel(axes, subtract(snapped, eye), radius, 2 * radius + CASTERS_REACH), texel };
}

/**
 * @param {Camera} camera
 * @returns {Cascade[]}
 */
export function cascades({ eye, focus, distance, heading }) {
  const [near, far] = [Math.max(0.9 * distance, 2), Math.max(5 * distance, 40)];
  return [
    cascade(SUNWISE, eye, focus, near),
    cascade(SUNWISE, eye, add(focus, heading, far / 2), far),
    cascade(DOWNWARD, eye, focus, near),
  ];
}

export class ShadowMaps {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D_ARRAY, this.texture);
    gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl.DEPTH_COMPONENT24, SIDE, SIDE, 3);
    gl.texParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.bindTexture(gl.TEXTURE_2D_ARRAY, null);
    this.targets = [0, 1, 2].map((index) => {
      const target = gl.createFramebuffer();
      gl.bindFramebuffer(gl.FRAMEBUFFER, target);
      gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, this.texture, 0, index);
      return target;
    });
  }

  /**
   * Clears one map, and sends what is drawn next into it.
   * @param {number} index
   * @returns {void}
   */
  begin(index) {
    const gl = this.gl;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.targets[index]);
    gl.viewport(0, 0, SIDE, SIDE);
    gl.clear(gl.DEPTH_BUFFER_BIT);
  }
}
