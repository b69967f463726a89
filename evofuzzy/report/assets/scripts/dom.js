// Making elements. Text only ever becomes text nodes, so users' names cannot become markup.

const SVG = "http://www.w3.org/2000/svg";
const SCRIPTS = ["Arabic", "Hebrew", "Syriac", "Thaana", "Nko", "Adlam"];
const LETTER = `[${SCRIPTS.map((name) => String.raw`\p{sc=${name}}`).join("")}]`;
const RIGHT_TO_LEFT = new RegExp(
  String.raw`(${LETTER}(?:[\s_\p{M}\p{Lm}\p{Cf}]*${LETTER})*\p{M}*)`,
  "u",
);

export const byId = (id) => document.getElementById(id);
export const pageData = () => JSON.parse(byId("data").textContent);

/** Children may be nested in arrays. Those that are false or missing are left out. */
export const make = (tag, attributes, ...children) =>
  furnish(document.createElement(tag), attributes, children);

export const draw = (tag, attributes, ...children) =>
  furnish(document.createElementNS(SVG, tag), attributes, children);

export const note = (...children) => make("p", { class: "note" }, children);

export function fill(node, ...children) {
  node.replaceChildren();
  isolateNames(furnish(node, {}, children));
}

/** A name that runs right to left would otherwise reorder the numbers and signs around it. */
export function isolateNames(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const found = [];
  while (walker.nextNode()) {
    if (RIGHT_TO_LEFT.test(walker.currentNode.data)) found.push(walker.currentNode);
  }
  for (const text of found.filter((each) => !each.parentElement.closest("bdi, option, svg"))) {
    const parts = text.data.split(RIGHT_TO_LEFT);
    text.replaceWith(...parts.map((part, place) => (place % 2 ? make("bdi", {}, part) : part)));
  }
}

function furnish(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (isGiven(value)) node.setAttribute(name, value);
  }
  const { append } = Element.prototype; // a form's field of that name hides the form's own
  for (const child of children.flat(Infinity).filter(isGiven)) append.call(node, child);
  return node;
}

const isGiven = (value) => value !== false && value !== null && value !== undefined;
