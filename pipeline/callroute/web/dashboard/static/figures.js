// The tiles and the tables.

import { bar, byId, element, keepRows, showRows } from "./dom.js";
import { chosen, duration, number, percent, plural, REASONS, roughly } from "./format.js";

function tile(id, figure, ...notes) {
  byId(id).querySelector(".figure").textContent = figure;
  byId(id).querySelector(".quiet").textContent = notes.filter(Boolean).join("\n");
}

export function showTiles({ calls, actions, misroutes, latency, ...overview }) {
  tile("rate", roughly(overview.rate), plural(calls, "call"), overview.replayed && `${number(overview.replayed)} replayed`);
  for (const [action, count] of Object.entries(actions)) {
    const reason = overview.commonest_reasons[action];
    tile(action, percent(count / calls, 1), plural(count, "call"), reason && `chiefly ${REASONS[reason]}`);
  }
  const rates = new Set(overview.models.filter((model) => model.promised).map((model) => chosen(model.promised)));
  tile(
    "expected",
    percent(misroutes.expected / misroutes.accepted, 1),
    `${roughly(misroutes.expected)} of ${number(misroutes.accepted)} accepted`,
    rates.size && `promise: at most ${[...rates].join(", ")}`,
  );
  showObserved(misroutes);
  tile("latency", latency ? duration(latency.median) : "–", latency && `99% within ${duration(latency.p99)}`);
  tile("dead", number(overview.dead_letters), "unreadable inputs");
}

function showObserved({ accepted, checked, checked_expected, wrong, reporting, broken }) {
  if (!checked) {
    tile("observed", "–", "no outcomes yet", "for accepted calls");
  } else if (reporting === "corrections") {
    tile("observed", percent(wrong / accepted, 1), `${number(wrong)} of ${number(accepted)} accepted`, `${number(checked)} with an outcome`);
  } else {
    const expected = `${roughly(checked_expected)} expected of those`;
    tile("observed", percent(wrong / checked, 1), `${number(wrong)} of ${number(checked)} checked`, expected);
  }
  byId("observed").querySelector(".figure").classList.toggle("bad", broken.length > 0);
}

export function showRoutes({ routes, misroutes }, chosenRoute, choose) {
  document.querySelector(".routes").classList.toggle("with-outcomes", misroutes.checked > 0);
  const build = ({ route }) => {
    const button = bar("button", route, 0);
    button.onclick = () => choose(route);
    return element("tr", element("td", button), ["td", "td", "td", "td", "td.observed"].map((cell) => element(cell)));
  };
  keepRows(byId("routes"), routes, ({ route }) => route, build, (row, route) => {
    const button = row.querySelector("button");
    button.style.setProperty("--share", route.calls / routes[0].calls);
    button.ariaPressed = route.route === chosenRoute;
    [
      number(route.calls),
      percent(route.accepted / route.calls),
      percent(route.confidence),
      roughly(route.expected),
      route.checked ? `${number(route.wrong)} of ${number(route.checked)}` : "–",
    ].forEach((text, at) => (row.cells[at + 1].textContent = text));
  });
}

export function showPairs({ pairs }) {
  const row = ({ routes, calls }) =>
    element("tr", element("td", bar("div", routes.join(" ↔ "), calls / pairs[0].calls)), element("td", number(calls)));
  showRows(byId("pairs"), pairs.map(row));
}

export function showHealth({ models, misroutes, calls, repeated, unreadable, dead_letter_causes }) {
  const note = (head, ...lines) =>
    element("li", element("p", head), lines.filter(Boolean).map((line) => element("p.quiet", line)));
  const unmatched = misroutes.unmatched && `${plural(misroutes.unmatched, "outcome")} with no call in the window`;
  const rows = [
    ...models.map((model) => note(modelHead(model), driftNote(model), newWords(model))),
    (misroutes.outcomes || unmatched) && note(`${number(misroutes.outcomes)} of ${plural(calls, "call")} with an outcome`, unmatched),
    ...dead_letter_causes.map(({ topic, cause, count }) => note(`${plural(count, "dead letter")} from ${topic}`, cause)),
    repeated && note(`${plural(repeated, "repeated decision")}, counted once`),
    unreadable && note(`${plural(unreadable, "message")} that the dashboard could not read`),
  ];
  showRows(byId("health"), rows.filter(Boolean));
}

function modelHead({ model, method, routes, calls }) {
  const facts = [method, routes && plural(routes, "route"), plural(calls, "call")];
  return [element("strong", model), ` · ${facts.filter(Boolean).join(" · ")}`];
}

function driftNote({ method, drift }) {
  if (!method) return "No card on the models topic, so drift and the promise are not tested";
  if (!drift?.calls) return "Too few calls yet to test for drift";
  const last = `the last ${number(drift.calls)} calls`;
  return drift.changes.length ? element("strong.bad", `▲ Drift in ${last}`) : `✓ No drift in ${last}`;
}

export function newWords({ drift }) {
  const words = drift?.new_words.map(([word, calls]) => `${word} (${number(calls)})`) ?? [];
  return words.length > 0 && `New words: ${words.join(", ")}`;
}
