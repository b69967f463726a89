// Commands to copy.

import { make, note } from "dom.js";

/** A page that a server or another machine holds cannot know its path. */
const IS_LOCAL = location.protocol === "file:" && !location.host;

/**
 * A file's path as a shell takes it, given its place from the page. It comes from the page's own
 * address, so it holds in any working folder, and after the run was moved.
 */
export function pathOf(relative) {
  if (!IS_LOCAL) return relative;
  const path = decoded(new URL(relative, location).pathname).replace(/(?<=.)\/$/, "");
  if (/^\/[A-Z]:/i.test(path)) return `"${path.slice(1)}"`; // on Windows
  return /^[\w/.-]+$/.test(path) ? path : `'${path.replaceAll("'", String.raw`'\''`)}'`;
}

/** Unlike decodeURIComponent, it does not fail on a name that is not UTF-8. */
const decoded = (path) =>
  new URLSearchParams(`path=${path.replace(/[+&]/g, encodeURIComponent)}`).get("path");

/** `list` has pairs of what a command is for and its text. */
export const commands = (list) => [
  note(
    "The model is in the run's other files, so keep this page with them.",
    !IS_LOCAL && " Run commands in the page's folder.",
  ),
  make(
    "dl",
    { class: "commands" },
    list.map(([purpose, text]) => [
      make("dt", {}, purpose),
      make("dd", {}, make("code", {}, text)),
    ]),
  ),
];
