// Showing one view: a film, or all of them together.

function headFigures(view) {
  const { lengths, apart, stills } = view;
  const entries = [
    [apart.length ? "Picture shots" : "Shots", whole(view.pictures),
      present([lengths && `${duration(lengths.total)} on screen`, stills > 0 && counted(stills, "still")]).join(", ")],
    lengths && ["Mean length (ASL)", seconds(lengths.mean), lengths.sd !== null && `standard deviation ${seconds(lengths.sd)}`],
    lengths && ["Median length (MSL)", seconds(lengths.median), `quartiles ${brief(lengths.q1)} and ${seconds(lengths.q3)}`],
    lengths && ["Longest shot", seconds(lengths.most), `shortest ${seconds(lengths.least)}`],
    ...apart.map(({ kind, shots, seconds: time }) =>
      [kind[0].toUpperCase() + kind.slice(1), whole(shots), `${duration(time)}, counted apart`]),
  ];
  return entries.filter(Boolean).map(([term, value, more]) =>
    el("div", {}, el("dt", {}, term), el("dd", {}, value, el("small", {}, more))));
}

function notes(view) {
  const credits = creditsOf(view, TASKS);
  const unlabelled = shotsOf(view).length
    ? "No shot has a label." + (view.apart.length ? "" : " Black and titles have not been told apart, and count as shots.")
    : "The table holds no shots.";
  const faults = present(view.films.map(({ name, fault, warning }) => [
    fault && `${name}: the film ${fault}, so its shots have no pictures here.`,
    warning && `${name}: ${warning}.`,
  ]));
  const warnings = present([
    gapsNote(view) && `${gapsNote(view)} Only true neighbours count as following one another, and there is no cutting rate.`,
    tooMany && `A report of over ${whole(tooMany)} shots has no pictures. Make one of fewer films or shots to see them.`,
    faults.slice(0, 5),
    faults.length > 5 && `And ${whole(faults.length - 5)} more such notes.`,
  ]);
  return [
    ...(credits.length ? credits : [unlabelled]).map((words) => el("p", {}, words)),
    ...warnings.map((words) => el("p", { className: "warning" }, words)),
  ];
}

const drawCharts = () => $("charts").querySelectorAll("figure").forEach((node) => node.redraw());

function show(view) {
  const isCompared = view === views[0] && views.length > 1;
  const own = present([
    timelineChart(view), histogramChart(view), rateChart(view) ?? transitionsChart(view),
    TASKS.map((task) => sharesChart(view, task)), followsChart(view), view.rate && transitionsChart(view),
  ]);
  if (isCompared) for (const chart of own) chart.title += ", all films";
  $("name").textContent = view.name;
  $("view").selectedIndex = views.indexOf(view);
  $("figures").replaceChildren(...headFigures(view));
  $("notes").replaceChildren(...notes(view));
  $("charts").replaceChildren(...[...(isCompared ? comparison() : []), ...own].map((chart) => figure(view, chart)));
  drawCharts();
  showStoryboard(view);
}

for (const view of views) $("view").append(el("option", {}, view === views[0] ? `All ${view.name}` : view.name));
$("choice").hidden = views.length === 1;
$("view").onchange = () => show(views[$("view").selectedIndex]);
show(views[0]);

let drawnWidth = $("charts").clientWidth;
addEventListener("resize", () => {
  if (drawnWidth !== (drawnWidth = $("charts").clientWidth)) drawCharts();
});
document.body.dataset.ready = "";
