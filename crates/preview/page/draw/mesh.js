// A model on the GPU.

import { add, cross, length, read, scale, sphereAround, subtract } from "../vector.js";
import { ATTRIBUTES } from "./shaders.js";

/** @import { MeshData, PartData, Vec3 } from "../types.js" */
/** @import { Texture } from "./texture.js" */
/** @typedef {{ data: PartData, layout: WebGLVertexArrayObject, sampler: WebGLSampler, colour: number[], texture?: Texture }} Part */

const UNPAINTED = [0.55, 0.53, 0.49, 1];
/** How many triangles of a part are enough to judge its colour by. */
const SAMPLES = 200;

export class Mesh {
  /** @type {WebGLBuffer[]} */
  #buffers = [];
  /** @type {{ colour: Vec3, share: number } | null} */
  #likeness = null;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {MeshData} data
   */
  constructor(gl, data) {
    this.gl = gl;
    this.bounds = sphereAround(data);
    this.parts = data.parts.map((part) => this.#upload(part));
    this.triangles = data.parts.reduce((sum, part) => sum + part.triangles.length / 3, 0);
  }

  /** @type {(data: PartData) => Part} */
  #upload(data) {
    const gl = this.gl;
    /** @type {(target: number, values: ArrayBufferView) => void} */
    const fill = (target, values) => {
      const buffer = gl.createBuffer();
      this.#buffers.push(buffer);
      gl.bindBuffer(target, buffer);
      gl.bufferData(target, values, gl.STATIC_DRAW);
    };
    const layout = gl.createVertexArray();
    gl.bindVertexArray(layout);
    fill(gl.ELEMENT_ARRAY_BUFFER, data.triangles);
    /** @type {[number, Float32Array | null | undefined, number][]} */
    const arrays = [
      [ATTRIBUTES.position, data.positions, 3],
      [ATTRIBUTES.normal, data.normals, 3],
      [ATTRIBUTES.uv, data.uvs, 2],
      [ATTRIBUTES.colour, data.colours, 4],
    ];
    for (const [location, values, size] of arrays) {
      if (!values) continue;
      fill(gl.ARRAY_BUFFER, values);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, 0, 0);
    }
    for (const location of ATTRIBUTES.instance) {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribDivisor(location, 1);
    }
    gl.bindVertexArray(null);
    const colour = data.colour ?? (data.colours ? [1, 1, 1, 1] : UNPAINTED);
    return { data, layout, sampler: this.#sampler(data), colour };
  }

  /** @type {(data: PartData) => WebGLSampler} */
  #sampler({ texture }) {
    const gl = this.gl;
    const sampler = gl.createSampler();
    [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T].forEach((name, axis) => {
      const wrap = [gl.CLAMP_TO_EDGE, gl.MIRRORED_REPEAT].find((mode) => mode === texture?.wraps[axis]);
      gl.samplerParameteri(sampler, name, wrap ?? gl.REPEAT);
    });
    gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, texture?.filter === gl.NEAREST ? gl.NEAREST : gl.LINEAR);
    return sampler;
  }

  /** @returns {{ colour: Vec3, share: number }} the dot that stands in for it far away, as a share of its radius */
  get likeness() {
    if (this.#likeness) return this.#likeness;
    /** @type {[Vec3, number]} */
    let [sum, whole] = [[0, 0, 0], 1e-12];
    for (const { data, colour, texture } of this.parts) {
      const stride = Math.ceil(data.triangles.length / 3 / SAMPLES);
      for (let at = 0; at < data.triangles.length; at += 3 * stride) {
        const corners = [...data.triangles.subarray(at, at + 3)];
        const [a, b, c] = corners.map((corner) => read(data.positions, 3 * corner));
        const area = (stride * length(cross(subtract(b, a), subtract(c, a)))) / 2;
        const [u, v] = [0, 1].map((axis) => corners.reduce((uv, it) => uv + (data.uvs?.[2 * it + axis] ?? 0) / 3, 0));
        const [red, green, blue] = (texture?.at(u, v) ?? [1, 1, 1]).map(
          (value, channel) => value * colour[channel] * (data.colours?.[4 * corners[0] + channel] ?? 1),
        );
        [sum, whole] = [add(sum, [red, green, blue], area), whole + area];
      }
    }
    // On average, a convex body's outline holds a quarter of its surface.
    const share = Math.min(Math.sqrt(whole / 4 / Math.PI) / this.bounds.radius, 0.6);
    const likeness = { colour: scale(sum, 1 / whole), share };
    if (this.parts.every((part) => part.texture || !part.data.texture)) this.#likeness = likeness;
    return likeness;
  }

  /** @returns {void} */
  dispose() {
    this.#buffers.forEach((buffer) => this.gl.deleteBuffer(buffer));
    this.parts.forEach((part) => (this.gl.deleteVertexArray(part.layout), this.gl.deleteSampler(part.sampler)));
  }
}
