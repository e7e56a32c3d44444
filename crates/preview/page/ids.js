// A prop's id is its layer's, a hyphen and 16 hexadecimal digits.

/** @type {(text: string) => string | null} its layer's id, if it is a prop's */
export const layerOf = (text) => /^(.*)-[0-9a-f]{16}$/is.exec(text)?.[1] ?? null;

/** @type {(text: string) => boolean} */
export const isPropId = (text) => layerOf(text) !== null;
