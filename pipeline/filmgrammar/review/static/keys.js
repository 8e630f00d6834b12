// From a key press to the name of a command, and its details.

import { study } from "./study.js";

// Letters here are kept free of classes by legend.py.
const COMMANDS = {
  " ": "accept", enter: "enter", backspace: "clear", delete: "clear", z: "undo", g: "grid",
  "?": "help", "/": "play", ",": "back", ".": "forward", "<": "back", ">": "forward",
  c: "split", j: "merge", "[": "start", "]": "end",
  arrowleft: "left", arrowright: "right", arrowup: "up", arrowdown: "down",
};
// Only these repeat while a key is held. A held Space would accept shots that nobody saw.
const REPEATING = ["left", "right", "up", "down", "back", "forward"];

export function commandOf(event) {
  const key = event.key.toLowerCase();
  const shift = event.shiftKey;
  const withAltGr = "[]".includes(key) && event.altKey;
  if ((event.ctrlKey || event.metaKey || event.altKey) && key !== "z" && !withAltGr) return null;
  // Digits go by their place on the keyboard, since Shift and layouts change what they type.
  const digit = event.code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
  for (const [task, entries] of Object.entries(study.legend)) {
    const entry = entries.find((each) => each.key === (withAltGr ? key : (digit ?? key)));
    if (entry) return event.repeat ? { do: "nothing" } : { do: "choose", task, name: entry.name, shift };
  }
  if (!COMMANDS[key]) return null;
  if (event.repeat && !REPEATING.includes(COMMANDS[key])) return { do: "nothing" };
  return { do: COMMANDS[key], shift, far: "<>".includes(key) };
}
