// The charts of one film, or of several taken together. Each is null where it has nothing to show.

const SPREAD = [
  ["mean", "Mean"], ["median", "Median"], ["sd", "SD"],
  ["least", "Shortest"], ["q1", "Q1"], ["q3", "Q3"], ["most", "Longest"],
];

function histogramChart({ histogram: bins, lengths }) {
  if (!bins.length) return null;
  const step = bins[0].to, end = step * bins.length, last = bins.at(-1);
  return {
    title: "Shot lengths",
    about: `${counted(lengths.shots, "picture shot")} in bins of ${step} s.` +
      (last.to ? "" : ` The last bar holds all of ${last.from} s and more.`),
    rows: () => [["from_s", "below_s", "shots"], ...bins.map((bin) => [bin.from, bin.to, bin.shots])],
    draw(width) {
      const span = [48, width - 14], x = linear(0, end, ...span), floor = 196;
      const [y, axis] = leftAxis(largest(bins.map((bin) => bin.shots)), span, [22, floor], "Shots", COUNTS);
      const [lower, upper] = ["median", "mean"].sort((a, b) => lengths[a] - lengths[b]);
      const words = (name) => `${name} ${seconds(lengths[name])}`;
      const split = Math.min(Math.max((x(lengths.mean) + x(lengths.median)) / 2, 90), width - 90);
      return sheet(width, floor + 40, axis,
        bins.map((bin) => box(x(bin.from) + 0.5, y(bin.shots), x(step) - x(0) - 1, floor - y(bin.shots), bin.to ? BAR : "#a9bccc",
          `${bin.from} ${bin.to ? `to ${bin.to} s` : "s and more"}: ${counted(bin.shots, "shot")}`)),
        line(x(lengths.median), 16, x(lengths.median), floor, INK),
        line(x(lengths.mean), 16, x(lengths.mean), floor, INK, DASHED),
        text(Math.min(split - 4, Math.max(x(lengths[lower]) + 8, 86)), 7, words(lower), "end"),
        text(Math.max(split + 4, Math.min(x(lengths[upper]) - 8, width - 86)), 7, words(upper)),
        bottomAxis(x, floor, span, ticks(0, last.to ?? last.from, width / 55, ROUND.filter((size) => size >= step)), whole, "Shot length (s)"));
    },
  };
}

const RATE_COLUMNS = ["time_s", "shots_per_minute", "window_s"];
const rateRows = (rate) => rate.points.map((point) => [...point, rate.window_s]);

function curve(points, x, y) {
  const d = points.map(([time, value], at) =>
    value === null ? "" : `${points[at - 1]?.[1] == null ? "M" : "L"}${x(time).toFixed(1)} ${y(value).toFixed(1)}`);
  return mark("path", { d: d.join(""), fill: "none", stroke: "#2f5878", "stroke-width": 1.8, "stroke-linejoin": "round" });
}

function rateChart({ rate }) {
  if (!rate) return null;
  const { points, overall } = rate, end = points.at(-1)[0];
  return {
    title: "Cutting rate",
    about: `In a moving window of ${rate.window_s} s, without black and titles. Dashed: the film’s ${brief(overall)} a minute.`,
    rows: () => [RATE_COLUMNS, ...rateRows(rate)],
    draw(width) {
      const span = [48, width - 22], x = linear(0, end, ...span), floor = 196;
      const most = largest([overall, ...points.map(([, value]) => value)]);
      const [y, axis] = leftAxis(most, span, [22, floor], "Shots a minute");
      return sheet(width, floor + 40, axis,
        line(span[0], y(overall), span[1], y(overall), INK, DASHED),
        curve(points, x, y),
        timeAxis(x, floor, span, 0, end, "Time in the film"));
    },
  };
}

const IN_FULL = new Map([["ECU", "extreme close-up"], ["ELS", "extreme long shot"]]);
const SHARE_COLUMNS = ["shots", "share_of_shots", "seconds", "share_of_time"];
const shareCells = (share) => [share.shots, share.by_count, share.seconds, share.by_time];

function sharesChart(view, task) {
  const shares = view.shares[task], { names, colours, in_order: inOrder } = classes[task];
  if (!shares.length) return null;
  const panels = [["by_count", "By number of shots"], ["by_time", "By screen time"]]
    .filter(([by]) => shares[0][by] !== null);
  const most = largest(shares.flatMap((share) => [share.by_count, share.by_time]));
  const [near, far] = [names[0], names.at(-1)].map((name) => name + (IN_FULL.has(name) ? ` (${IN_FULL.get(name)})` : ""));
  const order = inOrder ? `, from ${near} to ${far}` : ", in classes whose order is not known";
  return {
    title: TASK_NAMES[task],
    about: `Of ${counted(view.pictures - view.origins[task].none, "labelled picture shot")}${task === "scale" ? order : ""}.`,
    tasks: [task],
    rows: () => [[task, ...SHARE_COLUMNS], ...shares.map((share, at) => [names[at], ...shareCells(share)])],
    draw(width) {
      const [left, name] = margin(names, width / 4), room = (width - left) / panels.length;
      const row = Math.min(30, Math.max(20, 180 / names.length)), top = 24, floor = top + row * names.length;
      const note = (share, by) => percent(share[by]) + (by === "by_count" ? ` (${whole(share.shots)})` : "");
      const longest = room - 14 - largest(shares.map((share) => widthOf(note(share, "by_count"), 11)));
      return sheet(width, floor + 4,
        names.map((words, at) => name(words, top + row * (at + 0.5))),
        panels.map(([by, heading], panel) => {
          const x = linear(0, most, left + panel * room, left + panel * room + longest);
          return [text(x(0), 9, heading), shares.map((share, at) => [
            box(x(0), top + row * at + 3, x(share[by]) - x(0), row - 6, colours[at]),
            aside(x(share[by]) + 5, top + row * (at + 0.5), note(share, by)),
          ]), line(x(0), top, x(0), floor, INK)];
        }));
    },
  };
}

function followsChart({ follows }) {
  if (!follows) return null;
  const { names } = classes.scale, { counts, shares } = follows, most = largest(shares.flat());
  const shade = (share) => `#${[[246, 20], [248, 62], [250, 100]]
    .map((ends) => Math.round(linear(0, most, ...ends)(share ?? 0)).toString(16).padStart(2, "0")).join("")}`;
  return {
    title: "Which scale follows which",
    about: `${counted(follows.pairs, "pair")} of neighbouring picture shots: each row’s shares, with counts in brackets.`,
    tasks: ["scale"],
    rows: () => [["scale", "next_scale", "pairs", "share_of_row"],
      ...names.flatMap((name, a) => names.map((next, b) => [name, next, counts[a][b], shares[a][b]]))],
    draw(width) {
      const [named, name] = margin(names, width / 4), left = named + 20, top = 40, row = 30;
      const column = (width - left) / names.length, middle = top + (row * names.length) / 2;
      const centre = (at) => left + column * (at + 0.5);
      return sheet(width, top + row * names.length + 2,
        text((left + width) / 2, 8, "Next shot", "middle"),
        text(8, middle, "This shot", "middle", { transform: `rotate(-90 8 ${middle})` }),
        names.map((words, a) => [
          text(centre(a), 28, words, "middle", { "font-size": Math.min(12, (11 * column) / widthOf(words)) }),
          mark("g", { transform: "translate(20)" }, name(words, top + row * (a + 0.5))),
          counts[a].map((count, b) => [
            box(left + column * b + 1, top + row * a + 1, column - 2, row - 2, shade(shares[a][b]),
              `${words}, then ${names[b]}: ${whole(count)}`),
            count > 0 && text(centre(b), top + row * (a + 0.5), percent(shares[a][b]) + (column > 62 ? ` (${count})` : ""),
              "middle", { fill: inkOn(shade(shares[a][b])), "font-size": 11 }),
          ]),
        ]));
    },
  };
}

function transitionsChart(view) {
  const { transitions } = view;
  if (!transitions.length) return null;
  const hasApart = transitions.some((way) => way.apart), PALE = "#c4c7cc";
  return {
    title: "Transitions",
    about: gapsNote(view)
      ? "How the chosen shots begin. A shot that was not chosen is taken for a picture."
      : "How each shot after a film’s first begins. Shares are of transitions between pictures.",
    rows: () => [["transition", "between_pictures", "share", "to_or_from_black_or_titles"],
      ...transitions.map((way) => [way.name, way.count, way.share, way.apart])],
    draw(width) {
      const [left, name] = margin(transitions.map((way) => way.name), width / 4), row = hasApart ? 54 : 36;
      const x = linear(0, largest(transitions.flatMap((way) => [way.count, way.apart])), left, width - 90);
      const [legend, top] = hasApart
        ? key([["between pictures", BAR], ["to or from black or titles", PALE]], left, width) : [[], 4];
      const bar = (y, count, colour, words) => [box(left, y, x(count) - left, 20, colour), aside(x(count) + 5, y + 10, words)];
      const floor = top + row * transitions.length;
      return sheet(width, floor + 2, legend, transitions.map((way, at) => [
        name(way.name, top + row * (at + 0.5)),
        bar(top + row * at + 7, way.count, BAR, way.share === null ? "0" : `${percent(way.share)} (${whole(way.count)})`),
        hasApart && bar(top + row * at + 28, way.apart, PALE, whole(way.apart)),
      ]), line(left, top, left, floor, INK));
    },
  };
}
