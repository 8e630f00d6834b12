// One film along its time: the barcode, a row for each class, and each shot's length.

const apartColour = (kind) => (kind === "black" ? "#111111" : "#8b919a");

// All of these shots as one path. The thinnest stay visible.
function blocks(shots, x, floor, heightOf, fill) {
  const d = shots.map((shot) => {
    const left = x(shot.start), width = x(shot.end) - left, drawn = Math.max(0.6, width - (width > 3 ? 0.6 : 0));
    return `M${left.toFixed(2)} ${floor}v${(-heightOf(shot)).toFixed(1)}h${drawn.toFixed(2)}V${floor}z`;
  });
  return d.length > 0 && mark("path", { d: d.join(""), fill });
}

// The part of a barcode from `from` to `to`, as shares of its width.
function barcodeImage(url, [left, right], y, height, from = 0, to = 1) {
  const image = mark("image", { width: 1000, height: 1, preserveAspectRatio: "none" });
  image.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", url);
  const viewBox = `${from * 1000} 0 ${(to - from) * 1000} 1`;
  return mark("svg", { x: left, y, width: right - left, height, viewBox, preserveAspectRatio: "none" }, image);
}

function lanesOf(view) {
  const labelled = TASKS.filter((task) => view.shares[task].length).map((task) =>
    classes[task].names.map((name, at) => [name, classes[task].colours[at], (shot) => shot[task]?.name === name]));
  const apart = view.apart.map(({ kind }) => [kind, apartColour(kind), (shot) => shot.kind === kind]);
  return [...labelled, apart].filter((lanes) => lanes.length);
}

function showTip(shot, event) {
  const tip = $("tip");
  tip.hidden = !shot;
  if (!shot) return;
  if (tip.shot !== shot) tip.replaceChildren(el("div", { className: "card" }, cardFace((tip.shot = shot))));
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - 220))}px`;
  tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 4)}px`;
}

function timelineChart(view) {
  const [film] = view.films;
  if (view.films.length !== 1 || film.is_still) return null;
  const end = film.shots.at(-1).end, groups = lanesOf(view), LANE = 13;
  let zoom = 1, centre = end / 2;
  const zoomBy = (factor) => () => {
    zoom = Math.min(Math.max(1, zoom * factor), Math.max(1, end / 2));
    place.hidden = zoom === 1;
    chart.redraw();
  };
  const place = el("input", {
    type: "range", min: 0, max: 1000, value: 500, hidden: true, ariaLabel: "Place in the film",
    oninput() { centre = (end * place.value) / 1000; chart.redraw(); },
  });
  const chart = {
    title: "Timeline",
    about: `The film’s ${view.barcode ? "colours and " : ""}shots along its time${groups.length ? ", with a row for each class" : ""}. Lengths are on a logarithmic scale.`,
    wide: true,
    tasks: TASKS,
    tools: [place, el("button", { onclick: zoomBy(2) }, "Zoom in"), el("button", { onclick: zoomBy(1 / 2) }, "Zoom out")],
    rows: () => shotRows(film.shots),
    draw(width) {
      const from = Math.min(Math.max(0, centre - end / zoom / 2), end - end / zoom), to = from + end / zoom;
      const [left, name] = margin(["length 100", ...groups.flat().map(([words]) => words)], width / 4);
      const span = [left, width - 20], along = linear(from, to, ...span);
      const x = (time) => along(Math.min(Math.max(time, from), to));
      const shots = film.shots.filter((shot) => shot.end > from && shot.start < to), marks = [];
      let y = 2;
      if (view.barcode) {
        marks.push(name("colour", y + 32), barcodeImage(view.barcode, span, y, 64, from / end, to / end));
        y += 74;
      }
      for (const lanes of groups) {
        marks.push(box(left, y, span[1] - left, LANE * lanes.length, "#f7f8f9"));
        for (const [words, colour, holds] of lanes) {
          y += LANE;
          marks.push(name(words, y - LANE / 2), line(left, y, span[1], y, GRID, { "stroke-width": 0.6 }),
            blocks(shots.filter(holds), x, y - 0.5, () => LANE - 1, colour));
        }
        y += 10;
      }
      const pictures = shots.filter((shot) => shot.kind === "picture"), floor = y + 80;
      const longest = Math.max(10, largest(pictures.map((shot) => shot.length)));
      const upward = linear(Math.log(0.3), Math.log(longest), floor, y + 2), height = (length) => upward(Math.log(length));
      const axis = [1, 10, 100, 1000].filter((length) => length <= longest).map((length) =>
        [line(left, height(length), span[1], height(length)), aside(left - 6, height(length), `${length} s`, "end")]);
      axis.push(text(8, y + 40, "length", "middle", { transform: `rotate(-90 8 ${y + 40})` }));
      const drawn = sheet(width, floor + 40, marks, axis,
        blocks(pictures, x, floor, (shot) => Math.max(0.6, floor - height(shot.length)), BAR),
        timeAxis(x, floor, span, from, to, "Time in the film"));
      const shotAt = (event) => {
        const { x: edge, width: shown } = drawn.getBoundingClientRect();
        const at = ((event.clientX - edge) * width) / shown;
        return shots.find((shot) => x(shot.start) <= at && at < x(shot.end)) ??
          shots.find((shot) => Math.abs(x(shot.start) - at) < 3);
      };
      return Object.assign(drawn, {
        style: "cursor:pointer",
        onpointermove: (event) => showTip(shotAt(event), event),
        onpointerleave: () => showTip(),
        onclick: (event) => shotAt(event) && play(shotAt(event), film.shots),
      });
    },
  };
  return chart;
}
