// Drawing in SVG. All styling is in attributes, so that a saved chart stands by itself.

const INK = "#1d1f23", QUIET = "#5d636d", GRID = "#e4e6e9", BAR = "#5b7c99";
const FONT = "Helvetica, Arial, sans-serif";
const ruler = document.createElement("canvas").getContext("2d");
const NOT_IN_XML = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;

function mark(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, typeof value === "number" ? +value.toFixed(2) : value);
  }
  for (const child of present(children)) {
    node.append(typeof child === "string" ? child.replace(NOT_IN_XML, "\ufffd") : child);
  }
  return node;
}

const sheet = (width, height, ...children) =>
  mark("svg", { viewBox: `0 0 ${width} ${height}`, "font-family": FONT, "font-size": 12, fill: INK }, children);
const text = (x, y, words, anchor = "start", more = {}) =>
  mark("text", { x, y: y + 4, "text-anchor": anchor, ...more }, `${words}`);
const aside = (x, y, words, anchor) => text(x, y, words, anchor, { fill: QUIET, "font-size": 11 });
const box = (x, y, width, height, fill, hint) =>
  mark("rect", { x, y, width, height, fill }, hint && mark("title", {}, hint));
const line = (x1, y1, x2, y2, stroke = GRID, more = {}) => mark("line", { x1, y1, x2, y2, stroke, ...more });
const DASHED = { "stroke-dasharray": "4 3" };
const linear = (from, to, start, end) => (value) => start + ((value - from) / (to - from || 1)) * (end - start);

function widthOf(words, size = 12) {
  ruler.font = `${size}px ${FONT}`;
  return ruler.measureText(words).width;
}

// Names to the left of a chart's rows: how wide they stand, and a way to draw one.
function margin(names, most) {
  const width = Math.min(most, largest(names.map((name) => widthOf(name))) + 12);
  const draw = (name, y) => {
    const letters = [...name];
    while (widthOf(letters.join("")) > width - 11 && letters.length > 2) letters.splice(-2, 2, "…");
    return mark("g", {}, mark("title", {}, name), text(width - 10, y, letters.join(""), "end"));
  };
  return [width, draw];
}

const ROUND = [-2, -1, 0, 1, 2, 3, 4, 5].flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power));
const COUNTS = ROUND.filter((step) => step >= 1);
const TIMES = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600];

function ticks(from, to, most, steps = ROUND) {
  const step = steps.find((size) => (to - from) / size <= most) ?? steps.at(-1);
  const first = Math.ceil(from / step - 1e-9), last = Math.floor(to / step + 1e-9);
  return Array.from({ length: last - first + 1 }, (_, at) => +((first + at) * step).toFixed(6));
}

function bottomAxis(x, y, [left, right], values, write, title) {
  return [
    line(left, y, right, y, INK),
    values.map((value) => [line(x(value), y, x(value), y + 4, INK), aside(x(value), y + 13, write(value), "middle")]),
    title && text((left + right) / 2, y + 31, title, "middle"),
  ];
}

function timeAxis(x, y, span, from, to, title) {
  const values = ticks(from, to, (span[1] - span[0]) / 70, TIMES);
  const write = (time) => clock(time, values.some((value) => value % 1) ? 1 : 0);
  return bottomAxis(x, y, span, values, write, title && `${title} (${to >= 3600 ? "h:" : ""}min:s)`);
}

// An axis from 0 to a little above `most`, with grid lines: its scale, and its marks.
function leftAxis(most, [left, right], [top, bottom], title, steps) {
  const y = linear(0, most * 1.05, bottom, top), middle = (top + bottom) / 2;
  const marks = ticks(0, most * 1.05, (bottom - top) / 26, steps).map((value) => [
    line(left, y(value), right, y(value)), aside(left - 6, y(value), whole(value), "end"),
  ]);
  return [y, [marks, title && text(8, middle, title, "middle", { transform: `rotate(-90 8 ${middle})` })]];
}

// A row of coloured names that wraps: its marks, and its height.
function key(entries, left, right) {
  let x = left, y = 8;
  const marks = entries.map(([name, colour]) => {
    const width = widthOf(name) + 30;
    if (x > left && x + width - 14 > right) [x, y] = [left, y + 18];
    x += width;
    return [box(x - width, y - 5, 10, 10, colour), text(x - width + 14, y, name)];
  });
  return [marks, y + 16];
}

function inkOn(colour) {
  const [r, g, b] = [1, 3, 5].map((at) => (parseInt(colour.slice(at, at + 2), 16) / 255) ** 2.2);
  return 0.2126 * r + 0.7152 * g + 0.0722 * b > 0.18 ? "#000" : "#fff";
}

function wrapped(words, width) {
  const lines = [];
  for (const word of words.split(" ")) {
    if (lines.length && widthOf(`${lines.at(-1)} ${word}`, 11) <= width) lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return lines;
}

// The chart at one width whatever the screen, with its title above and its sources below.
function saveSvg(name, view, chart) {
  const width = chart.wide ? 1100 : 540, pad = 14;
  const drawn = chart.draw(width), height = drawn.viewBox.baseVal.height;
  const notes = present([chart.about, creditsOf(view, chart.tasks ?? []), gapsNote(view)]);
  const lines = notes.flatMap((note) => wrapped(note, width));
  const title = `${view.name}: ${chart.title.toLowerCase()}`;
  const size = { width: width + 2 * pad, height: height + 2 * pad + 36 + 15 * lines.length };
  const saved = sheet(size.width, size.height,
    mark("title", {}, title),
    box(0, 0, size.width, size.height, "#fff"),
    text(pad, pad + 8, title, "start", { "font-size": Math.min(14, (13 * width) / widthOf(title, 14)), "font-weight": "bold" }),
    mark("g", { transform: `translate(${pad} ${pad + 28})` }, [...drawn.children],
      lines.map((words, at) => aside(0, height + 12 + 15 * at, words))));
  for (const [side, length] of Object.entries(size)) saved.setAttribute(side, length);
  download(`${name}.svg`, "image/svg+xml", new XMLSerializer().serializeToString(saved));
}

const gapsNote = (view) =>
  view.films.some((film) => film.has_gaps) && "A selection: the figures are of the chosen shots, not of whole films.";

// A chart is { title, about, rows(), draw(width) }, and maybe wide, tasks, tools or table.
function figure(view, chart) {
  const name = fileName(view, chart.title);
  const holder = el("div", { className: chart.table ? "scrolls" : "" });
  const saver = (kind, onclick) => el("button", { onclick, ariaLabel: `Save ${chart.title} as ${kind}` }, kind);
  const node = el("figure", { className: chart.wide ? "wide" : "" },
    el("figcaption", {}, el("h2", {}, chart.title),
      el("span", { className: "tools" }, chart.tools,
        chart.draw && saver("SVG", () => saveSvg(name, view, chart)),
        saver("CSV", () => saveCsv(name, chart.rows())))),
    el("p", { className: "about" }, chart.about), holder);
  chart.redraw = node.redraw = () => {
    const drawn = chart.table?.() ?? Object.assign(chart.draw(Math.max(280, holder.clientWidth)), { role: "img" });
    drawn.ariaLabel = chart.title;
    holder.replaceChildren(drawn);
  };
  return node;
}
