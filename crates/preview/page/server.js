// Every request that the page makes.

/** @import { Diagnostic, News, Undoable } from "./types.js" */

const RETRY_MS = 1000;
const CANCELLED_RETRY_MS = 200;

/** @type {(milliseconds: number) => Promise<void>} */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Calls `hear` with each build's news for as long as the page is open, and with null while strew is not running.
 * @param {(news: News | null) => void} hear
 * @returns {Promise<never>}
 */
export async function follow(hear) {
  let hiding = new AbortController();
  document.addEventListener("visibilitychange", () => document.hidden && hiding.abort());
  for (let tag = "none"; ;) {
    // A browser makes only six connections to a server, so tabs that are out of sight must not hold one.
    while (document.hidden)
      await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
    hiding = new AbortController();
    /** @type {News | null} */
    const news = await fetch(`news/${tag}`, { signal: hiding.signal })
      .then((response) => response.json())
      .catch(() => null);
    if (hiding.signal.aborted) continue;
    tag = news?.tag ?? "none";
    hear(news);
    if (!news) await pause(RETRY_MS);
  }
}

/**
 * @param {string} name a key and a variant
 * @returns {Promise<ArrayBuffer | null>} null if it cannot be had just now
 */
export function piece(name) {
  return fetch(`piece/${name}`)
    .then((response) => (response.status === 200 ? response.arrayBuffer() : null))
    .catch(() => null);
}

/**
 * Reads a length, a JSON header of that length, and the arrays after it that the header points into.
 * @template T
 * @param {ArrayBuffer} bytes
 * @returns {T}
 */
export function unpack(bytes) {
  const length = new DataView(bytes).getUint32(0, true);
  return JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, length)), (_, value) => {
    const span = value?.$f32 ?? value?.$u32;
    return span ? new (value.$f32 ? Float32Array : Uint32Array)(bytes, 4 + length + 4 * span[0], span[1]) : value;
  });
}

/**
 * @template T
 * @param {object} question
 * @returns {Promise<{ answer?: T, mistakes?: Diagnostic[], history?: Undoable }>}
 */
export async function ask(question) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(question) };
  const reply = await fetch("ask", request)
    .then((response) => response.json())
    .catch(() => ({ mistakes: [{ severity: "error", message: "strew did not answer", help: "see its terminal" }] }));
  // A save cancelled it before anything was written.
  return reply.mistakes?.length === 0 ? pause(CANCELLED_RETRY_MS).then(() => ask(question)) : reply;
}
