/** Each role's word, shape and meaning. Its colour is the CSS variable of the same name. */

/** @import { PersonRole, Role } from "./events.js" */

/** @typedef {Role | "attacker"} Marked Reference labels may also say Attacker. */

/** @type {Role[]} */
export const ROLES = ["protagonist", "gatekeeper", "supporter", "neutral"];

/**
 * Shapes are SVG paths in a square of 24.
 * @type {Record<Marked, {word: string, shape: string, meaning: string}>}
 */
export const LOOK = {
  protagonist: {
    word: "Protagonist",
    shape: "M12 2 23 21.5H1Z",
    meaning: "Takes the floor and drives the conversation, putting their own view.",
  },
  gatekeeper: {
    word: "Gatekeeper",
    shape: "M12 .5 23.5 12 12 23.5 .5 12Z",
    meaning: "Steers the meeting: moves it along and brings other people in.",
  },
  supporter: {
    word: "Supporter",
    shape: "M1 6H23V8A11 11 0 0 1 1 8Z",
    meaning: "Shows attention and agreement, and adds to what others say.",
  },
  neutral: {
    word: "Neutral",
    shape: "M6.5 12a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0Z",
    meaning: "Listens and lets others lead. Everyone does, for part of a meeting.",
  },
  attacker: {
    word: "Attacker",
    shape: "M6 2 12 8 18 2 22 6 16 12 22 18 18 22 12 16 6 22 2 18 8 12 2 6Z",
    meaning: "Speaks against other people. Only reference labels say so; srr never does.",
  },
};

const LIKELY = 0.55;

/**
 * The probability of the role that was given.
 * @param {PersonRole} estimate
 */
export function confidence({ role, p }) {
  return role && p ? p[role] : 0;
}

/** @param {PersonRole} estimate */
export function isUnsure(estimate) {
  return estimate.role !== null && confidence(estimate) < LIKELY;
}
