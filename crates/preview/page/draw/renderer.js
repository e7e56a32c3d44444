// Draws a frame, and answers what is where in it.

import { add, subtract } from "../vector.js";
import { DOT_SIZE, INSTANCE } from "./frame.js";
import { Probe } from "./probe.js";
import { Program } from "./program.js";
import { ATTRIBUTES, DOT, MESH, SKY } from "./shaders.js";
import { ShadowMaps } from "./shadows.js";

/** @import { Lens } from "../camera/lens.js" */
/** @import { Vec3 } from "../types.js" */
/** @import { Batch, Frame } from "./frame.js" */
/** @import { Cascade } from "./shadows.js" */

/**
 * @typedef {object} Look
 * @property {Lens} lens
 * @property {Cascade[]} cascades none for no shadows
 * @property {number} visibility the distance at which haze hides two thirds of a thing
 * @property {number} paleness how much of its colour the level gives up, so that tints and marks stand out
 * @property {number} pixelScale pixels of the canvas to one of the page
 */

/** @typedef {"level" | "others" | "all"} Felt "others" is the level and every prop but the selected one */

const NO_CEILING = 1e30;
const SHADOW_UNIT = 1;
const WIDE_MAP = 1;
const SKY_MAP = 2;
const OUTLINE_PIXELS = 2.5;

export class Renderer {
  /** The level is cut away above this height. */
  ceiling = Infinity;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Frame} frame
   */
  constructor(gl, frame) {
    this.gl = gl;
    this.frame = frame;
    this.shadows = new ShadowMaps(gl);
    this.probe = new Probe(gl);
    this.programs = {
      lit: new Program(gl, MESH, "LIT"),
      shadow: new Program(gl, MESH, "SHADOW"),
      outline: new Program(gl, MESH, "OUTLINE"),
      probe: new Program(gl, MESH, "PROBE"),
      dots: new Program(gl, DOT, "LIT"),
      probeDots: new Program(gl, DOT, "PROBE"),
      sky: new Program(gl, SKY, "LIT"),
    };
    this.instances = gl.createBuffer();
    this.dots = gl.createBuffer();
    this.dotLayout = gl.createVertexArray();
    gl.bindVertexArray(this.dotLayout);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.dots);
    for (const location of [0, 1]) {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, 4, gl.FLOAT, false, 4 * DOT_SIZE, 16 * location);
    }
    gl.vertexAttrib4f(ATTRIBUTES.colour, 1, 1, 1, 1);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.REPLACE);
  }

  /** @returns {void} hands the frame's instances and dots to the GPU */
  upload() {
    const { gl, frame } = this;
    for (const [buffer, floats] of /** @type {const} */ ([
      [this.instances, frame.instances],
      [this.dots, frame.dots],
    ])) {
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferData(gl.ARRAY_BUFFER, floats.values.subarray(0, floats.length), gl.STREAM_DRAW);
    }
  }

  /** @type {(look: Look) => void} */
  draw({ lens, cascades, visibility, paleness, pixelScale }) {
    const { gl, frame, programs } = this;
    this.upload();
    this.#castShadows(cascades);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);

    /** @type {(program: Program) => Program} */
    const use = (program) => (gl.uniform1f(program.use(lens).uniform("visibility"), visibility), program);
    const lit = use(programs.lit);
    gl.uniform1i(lit.uniform("shadows"), SHADOW_UNIT);
    gl.uniform1i(lit.uniform("hasShadows"), cascades.length);
    if (cascades.length > 0) {
      gl.uniformMatrix4fv(
        lit.uniform("shadowLenses"),
        true,
        cascades.flatMap((cascade) => cascade.lens.rows.flat()),
      );
      gl.uniform1fv(
        lit.uniform("shadowTexels"),
        cascades.map((cascade) => cascade.texel),
      );
    }
    gl.uniform1f(lit.uniform("paleness"), 0);
    this.#drawProps(lit, frame.props);
    gl.uniform1f(lit.uniform("paleness"), paleness);
    this.#drawLevel(lit, lens);
    this.#drawDots(use(programs.dots), pixelScale);
    use(programs.sky);
    gl.bindVertexArray(null);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    if (frame.selected) this.#outline(frame.selected, lens, OUTLINE_PIXELS * pixelScale);
  }

  /**
   * Draws a line round a prop, through whatever is in front of it or buries it.
   * @type {(prop: Batch, lens: Lens, pixels: number) => void}
   */
  #outline(prop, lens, pixels) {
    const gl = this.gl;
    /** @type {(x: number, y: number) => void} */
    const shifted = (x, y) => {
      const moved = lens.narrowed([(2 * x) / gl.drawingBufferWidth, (2 * y) / gl.drawingBufferHeight], [1, 1]);
      this.#drawProps(this.programs.outline.use(moved), [prop]);
    };
    gl.disable(gl.DEPTH_TEST);
    gl.enable(gl.STENCIL_TEST);
    gl.stencilFunc(gl.NOTEQUAL, 1, 1);
    gl.colorMask(false, false, false, false);
    shifted(0, 0);
    gl.colorMask(true, true, true, true);
    for (let angle = 0; angle < 6; angle += Math.PI / 4) shifted(pixels * Math.cos(angle), pixels * Math.sin(angle));
    gl.disable(gl.STENCIL_TEST);
    gl.enable(gl.DEPTH_TEST);
  }

  /**
   * @param {Lens} lens one that sees a few pixels of the last frame
   * @param {Felt} felt
   * @returns {{ at: Vec3, id: string | null } | null} with no id for the level, and null for the sky
   */
  feel(lens, felt) {
    const { frame, programs } = this;
    const found = this.probe.take(() => {
      this.#drawLevel(programs.probe.use(lens), lens);
      if (felt === "level") return;
      this.#drawProps(programs.probe, felt === "all" ? frame.props : frame.others);
      if (felt === "all") this.#drawDots(programs.probeDots.use(lens), 1);
    });
    return found && { at: add(frame.eye, found.at), id: frame.name(found.number) };
  }

  /** @type {(cascades: Cascade[]) => void} */
  #castShadows(cascades) {
    const { gl, frame, shadows } = this;
    /** @type {(texture: WebGLTexture | null) => void} */
    const bind = (texture) => {
      gl.activeTexture(gl.TEXTURE0 + SHADOW_UNIT);
      gl.bindTexture(gl.TEXTURE_2D_ARRAY, texture);
      gl.activeTexture(gl.TEXTURE0);
    };
    bind(null);
    cascades.forEach(({ lens }, index) => {
      const program = this.programs.shadow.use(lens);
      shadows.begin(index);
      if (index !== SKY_MAP) this.#drawLevel(program, lens);
      this.#drawProps(
        program,
        index !== WIDE_MAP ? frame.props.map((it) => ({ ...it, count: it.nearCount })) : frame.props,
      );
    });
    bind(shadows.texture);
  }

  /** @type {(program: Program, lens: Lens) => void} */
  #drawLevel(program, lens) {
    const { eye, scenery } = this.frame;
    this.gl.uniform1f(program.uniform("ceiling"), Math.min(this.ceiling - eye[1], NO_CEILING));
    for (const batch of scenery) {
      const { centre, radius } = batch.mesh.bounds;
      if (lens.sees(...subtract(centre, eye), radius)) this.#drawBatch(program, batch);
    }
  }

  /** @type {(program: Program, batches: Batch[]) => void} */
  #drawProps(program, batches) {
    this.gl.uniform1f(program.uniform("ceiling"), NO_CEILING);
    for (const batch of batches) if (batch.count > 0) this.#drawBatch(program, batch);
  }

  /** @type {(program: Program, batch: Batch) => void} */
  #drawBatch(program, { mesh, first, count }) {
    const gl = this.gl;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
    for (const { data, layout, sampler, colour, texture } of mesh.parts) {
      gl.bindVertexArray(layout);
      // A thin wall casts a shadow from either side.
      if (data.isOneSided && program !== this.programs.shadow) gl.enable(gl.CULL_FACE);
      else gl.disable(gl.CULL_FACE);
      ATTRIBUTES.instance.forEach((location, index) => {
        gl.vertexAttribPointer(location, 4, gl.FLOAT, false, 4 * INSTANCE, 4 * INSTANCE * first + 16 * index);
      });
      const isSampled = texture && (program === this.programs.lit || data.cutoff);
      gl.bindTexture(gl.TEXTURE_2D, isSampled ? texture.handle : null);
      gl.bindSampler(0, sampler);
      gl.uniform1i(program.uniform("hasPicture"), isSampled ? 1 : 0);
      gl.uniform4fv(program.uniform("baseColour"), colour);
      gl.uniform1f(program.uniform("cutoff"), data.cutoff ?? -1);
      gl.drawElementsInstanced(gl.TRIANGLES, data.triangles.length, gl.UNSIGNED_INT, 0, count);
    }
  }

  /** @type {(program: Program, pixelScale: number) => void} */
  #drawDots(program, pixelScale) {
    const gl = this.gl;
    gl.uniform1f(program.uniform("pixelScale"), pixelScale);
    gl.bindVertexArray(this.dotLayout);
    gl.drawArrays(gl.POINTS, 0, this.frame.dots.length / DOT_SIZE);
  }
}
