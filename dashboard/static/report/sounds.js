/** The three sources of a report's sound: linked files, files that the reader chose, a server. */

import { listed } from "../parts/words.js";

/** @import { Piece, Sound } from "./player.js" */

/**
 * @typedef {object} Track An audio file, as streamer/outputs/playback.py describes it.
 * @property {string | null} url
 * @property {string} name
 * @property {number} start
 * @property {number} drift
 * @property {number[]} channels Those that hold people; empty for all.
 */

const CLIP = 60; // seconds asked of the server at a time
const MOST_CHANNELS = 32; // that Web Audio splits

/**
 * Files that the browser plays by itself. Fails if one of them does not open.
 * @param {Track[]} tracks
 */
export function linked(tracks) {
  return fromFiles(tracks, (track) => opened(track.url ?? "", track.name));
}

/**
 * Files that the reader chose, with every channel in both ears at its own level. A page that is
 * opened from a folder may not read a linked file's samples, so only a chosen one can be mixed.
 * @param {Track[]} tracks
 * @param {File[]} files
 */
export async function chosen(tracks, files) {
  const byName = new Map(files.map((file) => [file.name.normalize(), file]));
  const names = tracks.map(({ name }) => name);
  if (new Set(names).size < names.length) {
    throw new Error("Several of the recording's files have one name, and cannot be told apart.");
  }
  if (!names.every((name) => byName.has(name))) throw new Error(`Choose ${listed(names)}.`);
  const context = new AudioContext({ latencyHint: 0.2 }); // a short buffer crackles under load
  return fromFiles(tracks, async ({ name, channels }) => {
    const audio = await opened(URL.createObjectURL(/** @type {File} */ (byName.get(name))), name);
    const splitter = new ChannelSplitterNode(context, { numberOfOutputs: MOST_CHANNELS });
    context.createMediaElementSource(audio).connect(splitter);
    for (let channel = 0; channel < MOST_CHANNELS; channel++) {
      const used = !channels.length || channels.includes(channel);
      if (used) splitter.connect(context.destination, channel);
    }
    audio.addEventListener("play", () => context.resume());
    return audio;
  });
}

/**
 * Clips of an even mix, from the server that sent this page.
 * @type {Sound}
 */
export function served({ start, end }) {
  return Array.from({ length: Math.ceil((end - start) / CLIP) }, (_, i) => {
    const from = start + i * CLIP;
    return { start: from, rate: 1, load: () => clip(from, Math.min(from + CLIP, end)) };
  });
}

/**
 * @param {number} from
 * @param {number} to
 */
async function clip(from, to) {
  const query = new URLSearchParams(location.search);
  query.set("from", from.toFixed(2));
  query.set("to", to.toFixed(2));
  const response = await fetch(`clip.wav?${query}`).catch(() => {
    throw new Error("srr has stopped. To listen, open report.html in the meeting's folder.");
  });
  if (!response.ok) throw new Error(await response.text());
  return opened(URL.createObjectURL(await response.blob()), "The clip");
}

/**
 * @param {Track[]} tracks
 * @param {(track: Track) => Promise<HTMLAudioElement>} open
 * @returns {Promise<Sound>}
 */
async function fromFiles(tracks, open) {
  const elements = await Promise.all(tracks.map(open));
  /** @type {Piece[]} */
  const pieces = tracks.map(({ start, drift }, i) => ({
    start,
    rate: 1 + drift,
    load: async () => elements[i],
  }));
  return () => pieces;
}

/**
 * An audio element that knows its length.
 * @param {string} url
 * @param {string} name
 * @returns {Promise<HTMLAudioElement>}
 */
function opened(url, name) {
  const audio = new Audio();
  const problem = `${name} cannot be found, or this browser cannot play it.`;
  return new Promise((resolve, reject) => {
    audio.addEventListener("loadedmetadata", () => resolve(audio));
    audio.addEventListener("error", () => reject(new Error(problem)));
    audio.preload = "metadata";
    audio.src = url;
  });
}
