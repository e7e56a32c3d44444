// A compiled pair of shaders.

/** @import { Lens } from "../camera/lens.js" */

export class Program {
  /** @type {Map<string, WebGLUniformLocation | null>} */
  #locations = new Map();

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {{ vertex: string, fragment: string }} sources
   * @param {"LIT" | "SHADOW" | "PROBE" | "OUTLINE"} purpose
   */
  constructor(gl, sources, purpose) {
    this.gl = gl;
    this.handle = gl.createProgram();
    const logs = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((type) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      const body = type === gl.VERTEX_SHADER ? sources.vertex : sources.fragment;
      gl.shaderSource(
        shader,
        `#version 300 es\n#define ${purpose}\nprecision highp float;\nprecision highp int;\n${body}`,
      );
      gl.compileShader(shader);
      gl.attachShader(this.handle, shader);
      return gl.getShaderInfoLog(shader);
    });
    gl.linkProgram(this.handle);
    if (!gl.getProgramParameter(this.handle, gl.LINK_STATUS)) {
      throw new Error(`a shader did not compile: ${logs.join("")}${gl.getProgramInfoLog(this.handle)}`);
    }
  }

  /**
   * @param {Lens} lens
   * @returns {Program} itself
   */
  use(lens) {
    this.gl.useProgram(this.handle);
    this.gl.uniformMatrix4fv(this.uniform("lens"), true, lens.rows.flat());
    return this;
  }

  /**
   * @param {string} name
   * @returns {WebGLUniformLocation | null} null, which WebGL ignores, if this program does without it
   */
  uniform(name) {
    if (!this.#locations.has(name)) this.#locations.set(name, this.gl.getUniformLocation(this.handle, name));
    return this.#locations.get(name) ?? null;
  }
}
