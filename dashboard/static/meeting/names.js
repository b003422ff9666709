/** Telling people apart by name. */

/** @import { Person } from "./person.js" */

const SHOWN = 4; // letters that are left of a name in the tightest place

/**
 * What is the same in two spellings of a name: letter case and the encoding of accents go.
 * @param {string} name
 */
export function folded(name) {
  return name.normalize("NFKC").trim().toLowerCase();
}

/**
 * Give namesakes their ids in brackets, and mark the names that only their ends tell apart.
 * @param {Person[]} people
 */
export function tellApart(people) {
  for (const person of people) {
    const { givenName, id } = person;
    const alike = people.filter((other) => folded(other.givenName) === folded(givenName));
    person.name = alike.length > 1 ? `${givenName} (${id})` : givenName;
  }
  for (const person of people) {
    const shared = (/** @type {(name: string) => string} */ part) =>
      people.filter(({ name }) => part(name) === part(person.name)).length;
    person.knownByEnd =
      shared((name) => name.slice(0, SHOWN)) > shared((name) => name.slice(-SHOWN));
  }
}
