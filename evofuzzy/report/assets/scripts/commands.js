// Commands to copy.

import { make } from "dom.js";

/** `list` has pairs of what a command is for and its text. */
export const commands = (list) =>
  make(
    "dl",
    { class: "commands" },
    list.map(([purpose, text]) => [
      make("dt", {}, purpose),
      make("dd", {}, make("code", {}, text)),
    ]),
  );
