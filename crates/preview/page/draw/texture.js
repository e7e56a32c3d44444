// A base-colour texture, decoded by the browser.

import { read } from "../vector.js";

/** @import { Vec3 } from "../types.js" */

const LONGEST_SIDE = 2048;
/** The side of the copy that a far prop's colour is read from. */
const THUMBNAIL = 64;

export class Texture {
  /**
   * One that the browser cannot read, such as KTX2, is a mid-tone.
   * @param {WebGL2RenderingContext} gl
   * @param {ArrayBuffer} bytes
   * @returns {Promise<Texture>}
   */
  static async decode(gl, bytes) {
    /** @type {ImageBitmapOptions} */
    const asItIs = { premultiplyAlpha: "none", colorSpaceConversion: "none" };
    const grey = new ImageData(Uint8ClampedArray.of(170, 170, 170, 255), 1);
    const whole = await createImageBitmap(new Blob([bytes]), asItIs).catch(() => createImageBitmap(grey));
    const [resizeWidth, resizeHeight] = [whole.width, whole.height].map((side) => Math.min(side, LONGEST_SIDE));
    const image = await createImageBitmap(whole, { ...asItIs, resizeWidth, resizeHeight, resizeQuality: "medium" });
    const texture = new Texture(gl, image);
    [whole, image].forEach((bitmap) => bitmap.close());
    return texture;
  }

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {ImageBitmap} image
   */
  constructor(gl, image) {
    this.gl = gl;
    this.handle = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, this.handle);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, image);
    gl.generateMipmap(gl.TEXTURE_2D);
    const sheet = new OffscreenCanvas(THUMBNAIL, THUMBNAIL).getContext("2d", { willReadFrequently: true });
    sheet?.drawImage(image, 0, 0, THUMBNAIL, THUMBNAIL);
    const pixels = sheet?.getImageData(0, 0, THUMBNAIL, THUMBNAIL).data ?? [];
    this.thumbnail = Float32Array.from(pixels, (value) => (value / 255) ** 2.2);
  }

  /**
   * @param {number} u
   * @param {number} v
   * @returns {Vec3} roughly its linear colour there
   */
  at(u, v) {
    const [x, y] = [u, v].map((value) => Math.floor(value * THUMBNAIL) & (THUMBNAIL - 1));
    return read(this.thumbnail, 4 * (y * THUMBNAIL + x));
  }

  /** @returns {void} */
  dispose() {
    this.gl.deleteTexture(this.handle);
  }
}
