/** Telling people apart by name. */

/** @import { Person } from "./person.js" */

const BRIEF = 13; // letters

/**
 * What is the same in two spellings of a name: letter case and the encoding of accents go.
 * @param {string} name
 */
export function folded(name) {
  return name.normalize("NFKC").trim().toLowerCase();
}

/**
 * Give namesakes their ids in brackets, and everyone a brief name that nobody else has.
 * @param {Person[]} people
 */
export function tellApart(people) {
  for (const person of people) {
    const { givenName, id } = person;
    const alike = people.filter((other) => folded(other.givenName) === folded(givenName));
    person.name = alike.length > 1 ? `${givenName} (${id})` : givenName;
  }
  const forms = people.map(shortenings);
  people.forEach((person, i) => {
    const own = (/** @type {string} */ form) => forms.every((f, j) => i === j || !f.includes(form));
    person.briefName = forms[i].find(own) ?? person.name;
  });
}

/**
 * Ways to fit a name into a tight place, the best first.
 * @param {Person} person
 */
function shortenings({ name, id }) {
  const letters = Array.from(new Intl.Segmenter().segment(name), ({ segment }) => segment);
  if (letters.length <= BRIEF) return [name];
  const part = (/** @type {number} */ from, to = Infinity) =>
    letters.slice(from, to).join("").trim();
  return [`${part(0, BRIEF - 1)}…`, `${part(0, 1)}…${part(3 - BRIEF)}`, `${part(0, 7)}… (${id})`];
}
