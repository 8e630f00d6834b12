// Films side by side. The table sorts them and turns the pages, and the charts follow it.

const PAGE = 20, ROW = 28, QUARTERS = [0, 0.25, 0.5, 0.75, 1];
const apartSum = (view, what) => view.apart.reduce((sum, kind) => sum + kind[what], 0);
const COLUMNS = [
  ["film", "Film", (view) => view.name],
  ["picture_shots", "Shots", (view) => view.pictures, whole],
  ["picture_s", "Screen time", (view) => view.lengths?.total, clock],
  ...SPREAD.map(([name, heading]) => [`${name}_s`, heading, (view) => view.lengths?.[name], brief]),
  ["share_of_cuts", "Cuts", (view) => view.transitions.find((way) => way.name === "cut")?.share, percent],
  ["black_or_titles_shots", "Black, titles", (view) => apartSum(view, "shots"), whole],
];
const figureRows = (chosen) => [COLUMNS.map(([name]) => name), ...chosen.map((view) => COLUMNS.map(([, , of]) => of(view)))];

function comparison() {
  const compared = views.slice(1);
  let first = 0, sorted = null, sign = 1;
  const shown = () => compared.slice(first, first + PAGE);
  const refresh = () => charts.forEach((chart) => chart.redraw());
  const turn = (by) => () => {
    if (first + by >= 0 && first + by < compared.length) first += by;
    refresh();
  };
  const sortBy = (at) => (event) => {
    const [, , of] = COLUMNS[at], holder = event.target.closest("div");
    [sign, sorted, first] = [sorted === at ? -sign : 1, at, 0];
    compared.sort((a, b) => sign * (at ? (of(a) ?? -1) - (of(b) ?? -1) : a.name.localeCompare(b.name)));
    refresh();
    holder.querySelectorAll("thead button")[at].focus();
  };
  const place = el("span");
  const table = {
    title: "Films compared",
    about: "Picture shots, with lengths in seconds. A heading sorts the films, and a name opens its film.",
    wide: true,
    tools: compared.length > PAGE &&
      [place, el("button", { onclick: turn(-PAGE) }, "Previous films"), el("button", { onclick: turn(PAGE) }, "Next films")],
    rows: () => figureRows(compared),
    table() {
      place.textContent = `${first + 1} to ${first + shown().length} of ${whole(compared.length)}`;
      const order = (at) => (at === sorted ? (sign > 0 ? "ascending" : "descending") : null);
      return el("table", {},
        el("thead", {}, el("tr", {}, COLUMNS.map(([, heading], at) =>
          el("th", { scope: "col", ariaSort: order(at) }, el("button", { onclick: sortBy(at) }, heading))))),
        el("tbody", {}, shown().map((view) => el("tr", {},
          el("th", { scope: "row" }, el("button", { dir: "auto", onclick: () => show(view) }, view.name)),
          COLUMNS.slice(1).map(([, , of, write]) => el("td", {}, of(view) == null ? "–" : write(of(view))))))));
    },
  };
  const charts = present([
    table,
    compared.some((view) => view.lengths) && [stripsChart(compared, shown), boxChart(compared, shown), ratesChart(compared, shown)],
    TASKS.filter((task) => views[0].shares[task].length).map((task) =>
      ["by_count", "by_time"].filter((by) => views[0].shares[task][0][by] !== null)
        .map((by) => stackChart(compared, shown, task, by))),
  ]);
  return charts;
}

const filmMargin = (chosen, width) => margin(chosen.map((view) => view.name), Math.min(220, width / 3));
const classKey = (task, left, right) => key(classes[task].names.map((name) => [name, colourOf(task, name)]), left, right);

function stripsChart(compared, shown) {
  const isOne = (view) => view.films.length === 1 && !view.films[0].is_still;
  const tasks = TASKS.filter((task) => views[0].shares[task].length);
  return {
    title: "Timelines",
    about: `Each film’s colours, and below them its ${tasks.join(" and ") || "shots"}.`,
    wide: true,
    tasks,
    rows: () => shotRows(compared.filter(isOne).flatMap(shotsOf)),
    draw(width) {
      const chosen = shown().filter(isOne), [left, name] = filmMargin(chosen, width), span = [left, width - 20];
      let y = 0;
      const legends = tasks.map((task) => {
        const [marks, height] = classKey(task, left, width), top = y;
        y += height - 4;
        return mark("g", { transform: `translate(0 ${top})` }, marks);
      });
      const strips = chosen.map((view) => {
        const { shots } = view.films[0], x = linear(0, shots.at(-1).end, ...span), top = (y += 10);
        const marks = [view.barcode && barcodeImage(view.barcode, span, y, 26)];
        if (view.barcode) y += 26;
        for (const task of tasks) {
          y += 13;
          marks.push(classes[task].names.map((words) =>
            blocks(shots.filter((shot) => shot[task]?.name === words), x, y, () => 11, colourOf(task, words))));
        }
        if (!tasks.length) marks.push(blocks(shots, x, (y += 13), () => 11, BAR));
        return [marks, name(view.name, (top + y) / 2)];
      });
      return sheet(width, y + 48, legends, strips,
        bottomAxis(linear(0, 1, ...span), y + 8, span, QUARTERS, percent,
          gapsNote(views[0]) ? "Share of the time up to the last chosen shot" : "Share of the running time"));
    },
  };
}

function boxChart(compared, shown) {
  const timed = compared.map((view) => view.lengths).filter(Boolean);
  const least = Math.max(0.01, timed.reduce((low, lengths) => Math.min(low, lengths.least), Infinity)) / 1.2;
  const most = largest(timed.map((lengths) => lengths.most)) * 1.2;
  return {
    title: "Shot lengths by film",
    about: "Box: quartiles. Line: median. Ring: mean. Whiskers: shortest and longest picture shot.",
    wide: !compared.some((view) => view.rate),
    rows: () => figureRows(compared),
    draw(width) {
      const [left, name] = filmMargin(shown(), width), span = [left, width - 20], floor = 8 + ROW * shown().length;
      const along = linear(Math.log(least), Math.log(most), ...span), x = (value) => along(Math.log(Math.max(value, least)));
      const values = ROUND.filter((value, at) => value >= least && value <= most && (x(least * 2) - left > 26 || at % 3 === 0));
      return sheet(width, floor + 40,
        values.map((value) => line(x(value), 0, x(value), floor)),
        shown().map(({ name: film, lengths }, at) => {
          const y = 4 + ROW * (at + 0.5);
          return [name(film, y), lengths && [
            line(x(lengths.least), y, x(lengths.most), y, INK),
            [lengths.least, lengths.most].map((value) => line(x(value), y - 4, x(value), y + 4, INK)),
            box(x(lengths.q1), y - 9, x(lengths.q3) - x(lengths.q1), 18, "#a9bccc"),
            line(x(lengths.median), y - 9, x(lengths.median), y + 9, INK, { "stroke-width": 2 }),
            mark("circle", { cx: x(lengths.mean), cy: y, r: 3.5, fill: "#fff", stroke: INK }),
          ]];
        }),
        bottomAxis(x, floor, span, values, whole, "Shot length (s), logarithmic"));
    },
  };
}

function ratesChart(compared, shown) {
  const rated = compared.filter((view) => view.rate), HEIGHT = 40;
  if (!rated.length) return null;
  const most = largest(rated.flatMap((view) => view.rate.points.map(([, value]) => value)));
  return {
    title: "Cutting rate by film",
    about: `Every row runs from 0 to ${Math.ceil(most)} shots a minute. Dashed: the whole film’s rate.`,
    rows: () => [["film", ...RATE_COLUMNS], ...rated.flatMap((view) => rateRows(view.rate).map((row) => [view.name, ...row]))],
    draw(width) {
      const chosen = shown().filter((view) => view.rate), [left, name] = filmMargin(chosen, width), span = [left, width - 36];
      const floor = HEIGHT * chosen.length + 2;
      return sheet(width, floor + 40, chosen.map(({ name: film, rate }, at) => {
        const y = linear(0, Math.ceil(most), HEIGHT * (at + 1) - 2, HEIGHT * at + 2);
        return [name(film, y(most / 2)), box(left, HEIGHT * at + 2, span[1] - left, HEIGHT - 4, "#f2f4f6"),
          line(left, y(rate.overall), span[1], y(rate.overall), QUIET, DASHED),
          aside(span[1] + 4, y(rate.overall), brief(rate.overall)),
          curve(rate.points, linear(0, rate.points.at(-1)[0], ...span), y)];
      }), bottomAxis(linear(0, 1, ...span), floor, span, QUARTERS, percent, "Share of the running time"));
    },
  };
}

function stackChart(compared, shown, task, by) {
  const { names, colours } = classes[task];
  return {
    title: `${TASK_NAMES[task]} by film: ${by === "by_count" ? "shots" : "screen time"}`,
    about: "Percent of each film’s labelled picture shots" + (by === "by_count" ? "." : ", weighted by their lengths."),
    tasks: [task],
    rows: () => [["film", task, ...SHARE_COLUMNS],
      ...compared.flatMap((view) => view.shares[task].map((share, at) => [view.name, names[at], ...shareCells(share)]))],
    draw(width) {
      const [left, name] = filmMargin(shown(), width), span = [left, width - 16], x = linear(0, 1, ...span);
      const [legend, top] = classKey(task, 0, width), floor = top + ROW * shown().length + 3;
      return sheet(width, floor + 22, legend, shown().map((view, row) => {
        const y = top + ROW * (row + 0.5);
        let sum = 0;
        return [name(view.name, y), view.shares[task].map(({ [by]: share }, at) => {
          const from = x(sum), wide = x((sum += share)) - from;
          return share > 0 && [
            box(from, y - 11, Math.max(0.5, wide - 0.7), 22, colours[at], `${names[at]}: ${percent(share)}`),
            wide > 17 && text(from + wide / 2, y, Math.round(share * 100), "middle", { fill: inkOn(colours[at]), "font-size": 11 }),
          ];
        })];
      }), bottomAxis(x, floor, span, QUARTERS, percent));
    },
  };
}
