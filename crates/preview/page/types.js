// What the server sends. Positions are glTF's: metres, Y up.

/** @typedef {[number, number, number]} Vec3 */

/** @typedef {{ file: string, line: number, text: string, span: { start: number, end: number } }} Place */

/**
 * @typedef {object} Diagnostic
 * @property {"warning" | "error"} severity
 * @property {string} message
 * @property {Place | null} place
 * @property {string | null} help
 */

/** @typedef {{ id: string, check: string, severity: string, at: Vec3, message: string, mend: string }} Finding */

/** @typedef {{ key: string, low: Vec3, high: Vec3 }} MeshEntry */
/** @typedef {MeshEntry & { slot: string, step: number | null }} Scenery */
/** @typedef {{ family: string, species: string, asset: string, mesh: MeshEntry | null }} Kind */
/** @typedef {{ x: number, z: number, count: number, candidates: number, finished: string, measured: string, stages: string }} Tile */

/**
 * @typedef {object} Layer
 * @property {string} name
 * @property {string} id
 * @property {string} amount the key that sets it
 * @property {boolean} isScattered whether it has spots to spare, and so can be painted thicker
 * @property {boolean} isLoop whether it is a run that returns to its start
 * @property {boolean} onProps whether its ground includes other props
 * @property {number} reach no part of a prop is farther from its spot
 * @property {[number, number, number, number] | null} bounds the least X and Z, then the greatest
 * @property {Kind[]} kinds
 * @property {Tile[]} tiles
 */

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {[number, number]} range the values of its first and last colour
 * @property {Vec3[]} colours linear
 * @property {Scenery[]} scenery the level in those colours
 */

/** @typedef {{ id: string, line: number, isDeletion: boolean, at: Vec3 | null, stale: string | null }} ListedEdit */
/** @typedef {{ tileSize: number, mostCandidates: number, scenery: Scenery[], fields: Field[], layers: Layer[], edits: ListedEdit[] }} Overview */

/**
 * @typedef {object} Summary
 * @property {boolean} ok
 * @property {number} elapsed milliseconds
 * @property {Finding[]} findings the worst of them
 * @property {number} findingCount
 * @property {number} faults
 * @property {number} warnings
 * @property {Diagnostic[]} diagnostics
 */

/**
 * @typedef {object} News
 * @property {string} tag
 * @property {string} title
 * @property {boolean} [isBuilding] there is then no other news
 * @property {{ overview: Overview, summary: Summary } | null} [build] the last good one
 * @property {Diagnostic[]} [mistakes] what stopped a later one
 */

/**
 * Triangles of one material, around the centre of their mesh's box.
 * @typedef {object} PartData
 * @property {Float32Array} positions
 * @property {Uint32Array} triangles
 * @property {Float32Array | null} [normals]
 * @property {Float32Array | null} [uvs]
 * @property {Float32Array | null} [colours]
 * @property {number[] | null} colour linear RGBA
 * @property {number | null} [cutoff]
 * @property {boolean} [isOneSided]
 * @property {{ key: string, wraps: (number | null)[], filter: number | null } | null} [texture]
 */

/** @typedef {{ low: Vec3, high: Vec3, parts: PartData[] }} MeshData */

/**
 * One layer on one tile: props, and marks for candidates that have no prop. Positions are from `origin`.
 * @typedef {object} ChunkData
 * @property {Vec3} origin
 * @property {Uint32Array} ids two words each, the high one first
 * @property {Uint32Array} kinds
 * @property {Float32Array} transforms position, scale, and a quaternion whose length is the stretch along X
 * @property {Uint32Array} groups zero for none
 * @property {Float32Array} gaps NaN for none
 * @property {Uint32Array} markIds
 * @property {Float32Array} markPositions
 * @property {Uint32Array} markFates indexes `fates`
 * @property {string[]} fates
 */

/** @typedef {{ id: string, layer: string, family: string, fate: string, at: Vec3, editable: boolean, deletable: boolean, turnable: boolean, opening: Opening, steps: Step[], findings: Finding[] }} Story */
/** @typedef {{ stage: string, says: string, asset?: string }} Step */
/** @typedef {{ says: string, line: Place | null }} Opening */
/** @typedef {Opening & { deleted: string | null, layers: { layer: string, gist: string }[] }} PlaceOpening */

/**
 * @typedef {object} LayerAnswer
 * @property {string} layer
 * @property {{ part: string, says: string, height: number | null, refusal: { rule: string } | null }[]} trials
 * @property {{ id: string, distance: number, fate: string }[]} nearest
 */

/** @typedef {{ name: string, value: number | null }} FieldValue */
/** @typedef {{ at: [number, number], height: number | null, fields?: FieldValue[], layers: LayerAnswer[], opening: PlaceOpening }} PlaceAnswer */

/** @typedef {{ id: string, line: number | null }} Edited */
/** @typedef {{ undo: string | null, redo: string | null }} Undoable what each would act on */

export {};
