/**
 * The messages that the page reads, as srr/events.py and docs/protocol.md define them.
 *
 * @typedef {"protagonist" | "supporter" | "neutral" | "gatekeeper"} Role
 * @typedef {"lobby" | "listening" | "paused" | "ended"} State
 * @typedef {{id: string, name: string, formal_role?: string}} Participant
 * @typedef {{path: string, start: number}} Track
 * @typedef {{participant: string, start: number, end: number, role: Role | "attacker"}} Label
 *
 * @typedef {object} Talk
 * @property {number} share
 * @property {number} share_overall
 * @property {number} silent_for
 * @property {number} monologue
 * @property {number} longest_monologue
 * @property {number} overlaps
 * @property {number | null} pitch
 * @property {number | null} loudness
 * @property {number | null} pace
 *
 * @typedef {object} PersonRole
 * @property {string} participant
 * @property {"ok" | "unheard" | "excluded" | "off"} status
 * @property {Role | null} role
 * @property {Record<Role, number> | null} p
 * @property {string[]} evidence
 * @property {Talk} talk
 *
 * @typedef {object} ModelInfo
 * @property {string} name
 * @property {string} labels
 * @property {string[]} cues
 * @property {string} trained_on
 * @property {"now" | "middle"} describes
 *
 * @typedef {object} Opening What a record's header and a connection's hello both say.
 * @property {string} meeting
 * @property {string} title
 * @property {string} started
 * @property {"live" | "replay" | "simulated"} mode
 * @property {Participant[]} participants
 * @property {{hop: number, window: number}} settings
 * @property {ModelInfo | null} model
 *
 * @typedef {object} PageSettings
 * @property {number} quiet_after
 * @property {number} monologue_after
 * @property {boolean} microphone_prompts
 * @property {boolean} wall_roles
 *
 * @typedef {object} Greeting
 * @property {"hello"} type
 * @property {number} t
 * @property {string[]} speaking
 * @property {PageSettings} page
 * @property {State} state
 * @property {number | null} speed
 * @property {number | null} duration
 * @property {boolean} audible
 * @property {boolean} keeps_audio
 * @property {boolean} can_control
 * @property {number} last_seq
 * @property {Recorded[]} history
 *
 * @typedef {object} Turn
 * @property {"turn"} type
 * @property {string} participant
 * @property {number} start
 * @property {number} end
 * @property {string | null} after
 * @property {number} monologue
 * @property {boolean} overlap
 *
 * @typedef {object} Notice
 * @property {"notice"} type
 * @property {number} t
 * @property {string} code
 * @property {"info" | "warning"} level
 * @property {string} message
 * @property {string[]} participants
 * @property {string | number | boolean} [value]
 *
 * @typedef {{type: "roles", applies: [number, number], people: PersonRole[]}} Roles
 * @typedef {{type: "reference", labels: Label[]}} Reference
 * @typedef {{seq: number, t: number} & (Turn | Roles | Notice | Reference | {type: "end"})} Recorded
 *
 * @typedef {Opening & {audio: Track[]}} Header
 * @typedef {Opening & Greeting} Hello
 * @typedef {{participant: string, level: number | null, speaking: boolean, since: number | null}} Level
 * @typedef {{type: "levels", t: number, people: Level[]}} Levels
 * @typedef {{type: "error", t: number, message: string}} Refusal
 * @typedef {{type: string} & Record<string, string | number | boolean>} Command
 */

/**
 * The events in a text of JSON lines.
 * @param {string} text
 * @returns {any[]}
 */
export function parseLines(text) {
  return JSON.parse(`[${text.trim().replaceAll("\n", ",")}]`);
}
