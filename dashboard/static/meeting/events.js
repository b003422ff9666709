/** The server's messages. Written by `python -m tests.support.js_types`. */

/**
 * @typedef {"gatekeeper" | "neutral" | "protagonist" | "supporter"} Role
 * @typedef {Header | Reference | Turn | Roles | Notice | Prompt | End} Event
 * @typedef {Hello | Levels | Reference | Turn | Roles | Notice | Prompt | End | Outcome | Error} Outgoing
 * @typedef {Start | Pause | Resume | Finish | Rename | Exclude | Merge | Speed | WallRoles} Command
 */

/**
 * @typedef {object} AnalysisSettings
 * @property {string} model
 * @property {number} hop
 * @property {number} window
 * @property {string | null} chair
 * @property {boolean} roles
 */

/**
 * @typedef {object} End
 * @property {"end"} type
 * @property {number | null} [seq]
 * @property {number} t
 */

/**
 * @typedef {object} Error
 * @property {"error"} type
 * @property {number | null} [seq]
 * @property {number} t
 * @property {string} message
 */

/**
 * @typedef {object} Exclude
 * @property {"exclude"} type
 * @property {string} participant
 * @property {boolean} excluded
 */

/**
 * @typedef {object} Finish
 * @property {"end"} type
 */

/**
 * @typedef {object} Header
 * @property {"header"} type
 * @property {number | null} [seq]
 * @property {number} t
 * @property {number} format
 * @property {string} meeting
 * @property {string} title
 * @property {string} started
 * @property {"live" | "replay" | "simulated"} mode
 * @property {Array<Participant>} participants
 * @property {AnalysisSettings} settings
 * @property {ModelInfo | null} model
 * @property {Array<Track>} audio
 * @property {boolean} [dated]
 */

/**
 * @typedef {object} Hello
 * @property {"hello"} type
 * @property {number | null} [seq]
 * @property {number} t
 * @property {number} protocol
 * @property {string} meeting
 * @property {string} title
 * @property {string} started
 * @property {boolean} [dated]
 * @property {"live" | "replay" | "simulated"} mode
 * @property {Array<Participant>} participants
 * @property {Levels | null} levels
 * @property {Array<string>} speaking
 * @property {Array<string>} excluded
 * @property {ModelInfo | null} model
 * @property {AnalysisSettings} settings
 * @property {PageSettings} page
 * @property {"ended" | "listening" | "lobby" | "paused"} state
 * @property {number | null} speed
 * @property {number | null} duration
 * @property {boolean} audible
 * @property {boolean} keeps_audio
 * @property {boolean} can_control
 * @property {boolean} joining
 * @property {boolean} room
 * @property {number} last_seq
 * @property {Array<Reference | Turn | Roles | Notice | Prompt>} history
 */

/**
 * @typedef {object} Invitation
 * @property {string} title
 * @property {boolean} open
 * @property {boolean} keeps_audio
 * @property {boolean} roles
 */

/**
 * @typedef {object} JoinPanel
 * @property {string} link
 * @property {Array<string>} other_links
 * @property {string} qr
 * @property {boolean} self_signed
 * @property {boolean} open
 * @property {Array<Joined>} microphones
 */

/**
 * @typedef {object} Joined
 * @property {string} participant
 * @property {string} name
 * @property {"left" | "live" | "muted" | "removed" | "silent"} microphone
 */

/**
 * @typedef {object} Label
 * @property {string} participant
 * @property {number} start
 * @property {number} end
 * @property {string} role
 */

/**
 * @typedef {object} Levels
 * @property {"levels"} type
 * @property {number | null} [seq]
 * @property {number} t
 * @property {Array<PersonLevel>} people
 */

/**
 * @typedef {object} Merge
 * @property {"merge"} type
 * @property {string} participant
 * @property {string} into
 */

/**
 * @typedef {object} ModelInfo
 * @property {string} name
 * @property {string} kind
 * @property {string} labels
 * @property {Array<string>} cues
 * @property {string} trained_on
 * @property {Array<string>} meetings
 * @property {"middle" | "now"} describes
 */

/**
 * @typedef {object} Notice
 * @property {"notice"} type
 * @property {number | null} [seq]
 * @property {number} t
 * @property {"checked" | "clipping" | "continued" | "dead" | "device_back" | "device_lost" | "disk_full" | "duplicated" | "excluded" | "faint" | "formal_roles" | "heard" | "hiss" | "joined" | "left" | "lost_audio" | "merged" | "model_failed" | "noisy" | "paused" | "renamed" | "resumed" | "source" | "speed" | "started" | "trained_on" | "unheard" | "wall_roles"} code
 * @property {"info" | "warning"} level
 * @property {string} message
 * @property {Array<string>} participants
 * @property {string | number | boolean | null} [value]
 */

/**
 * @typedef {object} Outcome
 * @property {"outcome"} type
 * @property {number | null} [seq]
 * @property {number} t
 * @property {"failure" | "host" | "input" | "signal"} reason
 * @property {string} message
 * @property {boolean} report
 * @property {string | null} folder
 */

/**
 * @typedef {object} OwnView
 * @property {string} participant
 * @property {string} name
 * @property {string} title
 * @property {number} t
 * @property {"ended" | "listening" | "lobby" | "paused"} state
 * @property {"left" | "live" | "muted" | "removed" | "silent"} microphone
 * @property {boolean} excluded
 * @property {boolean} keeps_audio
 * @property {boolean} speaking
 * @property {PersonRole | null} estimate
 * @property {boolean} report
 */

/**
 * @typedef {object} PageSettings
 * @property {number} quiet_after
 * @property {number} monologue_after
 * @property {boolean} microphone_prompts
 * @property {boolean} wall_roles
 */

/**
 * @typedef {object} Participant
 * @property {string} id
 * @property {string} name
 * @property {string | null} [formal_role]
 * @property {string | null} [identity]
 * @property {boolean} [shared]
 */

/**
 * @typedef {object} Pause
 * @property {"pause"} type
 */

/**
 * @typedef {object} PersonLevel
 * @property {string} participant
 * @property {number | null} level
 * @property {boolean} speaking
 * @property {number | null} since
 * @property {number | null} learnt
 */

/**
 * @typedef {object} PersonRole
 * @property {string} participant
 * @property {"absent" | "excluded" | "off" | "ok" | "unheard"} status
 * @property {"gatekeeper" | "neutral" | "protagonist" | "supporter" | null} role
 * @property {Record<"gatekeeper" | "neutral" | "protagonist" | "supporter", number> | null} p
 * @property {Array<string>} evidence
 * @property {Talk} talk
 */

/**
 * @typedef {object} Prompt
 * @property {"prompt"} type
 * @property {number | null} [seq]
 * @property {number} t
 * @property {"monologue" | "quiet"} kind
 * @property {string} participant
 * @property {boolean} active
 * @property {number} since
 */

/**
 * @typedef {object} Reference
 * @property {"reference"} type
 * @property {number | null} [seq]
 * @property {number} t
 * @property {Array<Label>} labels
 */

/**
 * @typedef {object} Rename
 * @property {"rename"} type
 * @property {string} participant
 * @property {string} name
 */

/**
 * @typedef {object} Resume
 * @property {"resume"} type
 */

/**
 * @typedef {object} Roles
 * @property {"roles"} type
 * @property {number | null} [seq]
 * @property {number} t
 * @property {[number, number]} window
 * @property {[number, number]} applies
 * @property {Array<PersonRole>} people
 * @property {Record<string, number>} [open]
 */

/**
 * @typedef {object} Speed
 * @property {"speed"} type
 * @property {number} speed
 */

/**
 * @typedef {object} Start
 * @property {"start"} type
 */

/**
 * @typedef {object} Talk
 * @property {number} share
 * @property {number} share_overall
 * @property {number} seconds
 * @property {number} silent_for
 * @property {number} monologue
 * @property {number} longest_monologue
 * @property {number} overlaps
 * @property {number | null} pitch
 * @property {number | null} loudness
 * @property {number | null} pace
 */

/**
 * @typedef {object} Track
 * @property {string} path
 * @property {number} start
 * @property {number} drift
 * @property {Array<number>} channels
 */

/**
 * @typedef {object} Turn
 * @property {"turn"} type
 * @property {number | null} [seq]
 * @property {number} t
 * @property {string} participant
 * @property {number} start
 * @property {number} end
 * @property {number | null} floor_from
 * @property {string | null} after
 * @property {number} monologue
 * @property {boolean} overlap
 * @property {number | null} f0_mean
 * @property {number | null} f0_sd
 * @property {number | null} f0_min
 * @property {number | null} f0_max
 * @property {number | null} f0_median
 * @property {number | null} f0_range
 * @property {number | null} energy_mean
 * @property {number | null} energy_sd
 * @property {number | null} speech_rate
 * @property {Record<string, number>} [open]
 */

/**
 * @typedef {object} WallRoles
 * @property {"wall_roles"} type
 * @property {boolean} shown
 */

export {};
