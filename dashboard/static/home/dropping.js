/** The zone that takes files and folders, dropped or chosen. */

import { html, set } from "../parts/dom.js";
import { button } from "./forms.js";

/** @typedef {{path: string, file: File}} Picked `path` starts at the folder that was given, if any. */

/** @param {(files: Promise<Picked[]>) => void} taken */
export function dropZone(taken) {
  const choosers = [false, true].map((folder) => {
    const input = html("input", {
      type: "file",
      multiple: true,
      webkitdirectory: folder,
      hidden: true,
    });
    input.addEventListener("change", () => {
      const files = [...(input.files ?? [])];
      taken(
        Promise.resolve(
          files.map((file) => ({ path: file.webkitRelativePath || file.name, file })),
        ),
      );
      input.value = "";
    });
    return html(
      "span",
      {},
      button(folder ? "Choose a folder" : "Choose files", () => input.click()),
      input,
    );
  });
  const zone = html(
    "div",
    { class: "drop" },
    html("p", {}, html("b", {}, "Drop a recording, a folder or a transcript")),
    html("p", { class: "note" }, "One microphone, a track for each person, or a zip of them."),
    html("div", { class: "tools" }, ...choosers),
  );
  // Anywhere on the page, since a browser would leave it to show a file that misses the zone.
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      set(zone, { "data-over": type === "dragover" });
      if (type === "drop" && zone.isConnected) taken(dropped(event.dataTransfer.items));
    });
  }
  return zone;
}

/** @param {DataTransferItemList} items They can be read only during the event. */
async function dropped(items) {
  const found = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? filesIn(entry) : file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(found)).flat();
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Picked[]>}
 */
async function filesIn(entry) {
  if (entry.isFile) {
    /** @type {File} */
    const file = await new Promise((...settle) =>
      /** @type {FileSystemFileEntry} */ (entry).file(...settle),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((...settle) => reader.readEntries(...settle));
    if (!batch.length) return found;
    found.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
}
