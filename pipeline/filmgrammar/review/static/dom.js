// Building the page. Text only ever goes in as text.

export const $ = (id) => document.getElementById(id);

export function el(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child != null && child !== false));
  return node;
}

export const percent = (share) => (share == null ? "" : `${Math.round(share * 100)}%`);

export function clock(seconds) {
  const hours = Math.floor(seconds / 3600);
  const rest = new Date(seconds * 1000).toISOString().slice(14, 21);
  return hours ? `${hours}:${rest}` : rest;
}

export const say = (text) => ($("status").textContent = text);

// One banner for each name. Without text, the banner goes.
export function banner(name, text, { note = false, buttons = {} } = {}) {
  const old = [...$("alerts").children].find((node) => node.dataset.name === name);
  if (old?.firstChild.data === text) return;
  old?.remove();
  if (!text) return;
  const actions = Object.entries(buttons).map(([word, onclick]) => el("button", { onclick }, word));
  const node = el("div", { className: note ? "note" : "" }, text, ...actions);
  node.dataset.name = name;
  $("alerts").append(node);
}
