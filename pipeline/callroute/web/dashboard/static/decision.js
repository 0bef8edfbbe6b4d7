// One decision: as a row of the feed, and opened to show why.

import { bar, byId, element } from "./dom.js";
import { clock, duration, number, percent, REASONS } from "./format.js";

const badge = (action) => element(`span.action.${action}`, action);
const routeOf = ({ route, reason }) => route ?? `(${REASONS[reason] ?? "no route"})`;
const shaded = ({ word, confidence }) => shadeWord(element("span", word), confidence);

export function feedRow(entry) {
  const { decision } = entry;
  const words = element("span.words", decision.words.flatMap((word) => [shaded(word), " "]));
  words.dir = "auto";
  const button = element(
    "button",
    badge(decision.action),
    element("span.name", routeOf(decision)),
    element("span", decision.route !== null && percent(decision.confidence)),
    element("time.quiet", clock(entry.time)),
    words,
  );
  return element("li", button);
}

export function openDetail(entry) {
  const { decision } = entry;
  const dialog = byId("detail");
  const close = element("button", "Close");
  close.onclick = () => dialog.close();
  const title = element("div", element("h2", badge(decision.action), " ", routeOf(decision)), element("p", why(entry)));
  const scored = decision.route !== null;
  dialog.replaceChildren(
    element("header", title, close),
    part("What was heard", heard(decision)),
    element(
      "div.columns",
      scored && part("Likeliest routes", likeliest(decision)),
      scored && part("Evidence", evidence(decision)),
      scored && part("Cox and Cawley's features", features(decision.features)),
      part("The call", call(entry)),
    ),
  );
  dialog.showModal();
}

const part = (title, content) => element("section", element("h3", title), content);

function facts(pairs) {
  const known = Object.entries(pairs).filter(([, value]) => value);
  return element("dl.facts", known.flatMap(([name, value]) => [element("dt", name), element("dd", value)]));
}

function why({ decision, threshold }) {
  const reason = decision.reason ? `Reason: ${REASONS[decision.reason]}. ` : "";
  if (decision.rule) return `${reason}Decided by a rule of the policy.`;
  if (decision.route === null) return `${reason}Nothing was scored.`;
  const needed = threshold ? `; this route is accepted from ${percent(threshold, 1)}` : "";
  return `${reason}Confidence is ${percent(decision.confidence, 1)}${needed}.`;
}

function heard({ words }) {
  if (!words.length) return element("p.quiet", "The decision holds no words.");
  const column = (word) => element("span", shaded(word), element("span.quiet", percent(word.confidence)));
  const line = element("p.words", words.map(column));
  line.dir = "auto";
  return line;
}

function likeliest({ route, confidence, alternatives }) {
  const row = ({ route, probability }) =>
    element("tr", element("td", bar("div", route, probability)), element("td", percent(probability, 1)));
  return element("table", [{ route, probability: confidence }, ...alternatives].map(row));
}

function evidence({ supporting = [], unknown = [], features }) {
  return facts({
    "Words for the route": supporting.join(", ") || "none",
    "Unknown words": unknown.join(", ") || (features.unknown ? percent(features.unknown) : "none"),
    "N-best agreement": features.agreement === null ? "one hypothesis" : percent(features.agreement),
    "Frame statistics": features.frames ? "used" : "not used",
  });
}

function features({ entropy, mean, ratio, piecewise }) {
  return facts({
    "F_Ent: the decodings agree on a route": number(entropy, 2),
    "F_mean: their mean score ratio": number(mean, 2),
    "The top decoding's ratio": number(ratio, 2),
    "Piecewise verdict": piecewise ? "right" : "wrong",
  });
}

function call({ decision, time, latency, replay, outcome }) {
  return facts({
    Destination: decision.destination,
    Prompt: decision.prompt,
    Rule: decision.rule,
    Outcome: outcome && (outcome.route ?? "out of scope"),
    Utterance: decision.id,
    Call: decision.call_id,
    Decided: clock(time) + (latency === null ? "" : `, in ${duration(latency)}`),
    Source: decision.source,
    "Replay pass": replay,
    Model: decision.model,
    Policy: decision.policy,
  });
}
