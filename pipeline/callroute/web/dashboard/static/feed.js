// The live feed: its filters, and when it holds still.

import { feedRow, openDetail } from "./decision.js";
import { byId, element, keepRows } from "./dom.js";

// A row must not slide away from under a pointer that is aiming at it, nor freeze for one left lying there.
const HOLD_MILLISECONDS = 2000;

const form = byId("filters");
const list = byId("feed");
let paused = false;
let heldUntil = 0;
let shownQuery = null;

export const chosenRoute = () => form.elements.route.value;

export function chooseRoute(route) {
  form.elements.route.value = route === chosenRoute() ? "" : route;
}

export function offerRoutes(routes) {
  const select = form.elements.route;
  const chosen = chosenRoute();
  const names = new Set(["", chosen, ...routes.map(({ route }) => route)]);
  const option = (name) => Object.assign(element("option", name || "All routes"), { value: name });
  keepRows(select, [...names].sort(), (name) => name, option);
  if (select.value !== chosen) select.value = chosen;
}

function query() {
  const filters = new URLSearchParams(new FormData(form));
  filters.set("call", filters.get("call").trim());
  return filters.toString();
}

/** A held feed still answers a change of filter. */
const isHeld = () => query() === shownQuery && (paused || performance.now() < heldUntil || byId("detail").open);

export async function refreshFeed(load) {
  if (isHeld()) return;
  const asked = query();
  const entries = await load(`api/feed?${asked}`);
  if (asked !== query() || isHeld()) return;
  shownQuery = asked;
  const filtered = [...new URLSearchParams(asked).values()].some(Boolean);
  byId("no-feed").textContent = filtered ? "No recent call matches." : "No calls yet.";
  const keyOf = ({ decision, replay }) => JSON.stringify([decision.id, replay]);
  keepRows(list, entries, keyOf, feedRow, (row, entry) => (row.onclick = () => openDetail(entry)));
}

form.onsubmit = (event) => event.preventDefault();
list.onpointermove = list.onpointerdown = list.onkeyup = () => (heldUntil = performance.now() + HOLD_MILLISECONDS);
list.onpointerleave = () => (heldUntil = 0);
byId("pause").onclick = ({ currentTarget: button }) => {
  paused = !paused;
  button.ariaPressed = paused;
  button.textContent = paused ? "Resume" : "Pause";
};
