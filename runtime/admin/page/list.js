// The tabs' content and its pages. The gateway searches, sorts and pages, so the page never holds a whole table.

import { Panel } from "./ask.js";
import { backendsView, toggleEndpoints } from "./backends.js";
import { byId, el, onButton, show } from "./dom.js";
import { change, state } from "./link.js";
import { routesView } from "./routes.js";
import { gatewayView, lastStatus } from "./status.js";
import { count, plural } from "./words.js";

const PAGE_ROWS = 50;

const panel = new Panel(byId("list"));

function rangeText(offset, matched, total, noun) {
  const end = Math.min(offset + PAGE_ROWS, matched);
  const range = matched > PAGE_ROWS ? `${count(offset + 1)} to ${count(end)} of ` : "";
  return range + plural(matched, noun) + (matched < total ? ` found among ${count(total)}` : "");
}

function listView(answer) {
  const { offset, matched, total, streams_matched: streams = 0 } = answer;
  const longest = Math.max(matched, streams);
  if (offset > 0 && offset >= longest) return turnTo(0);
  const ranges = [(matched > offset || streams === 0) && rangeText(offset, matched, total, state.tab.slice(0, -1)),
    streams > offset && rangeText(offset, streams, answer.streams_total, "stream")];
  show(byId("range"), el("span", ranges.filter(Boolean).join(" · ")));
  // A button that is really disabled would lose the keyboard's focus.
  byId("previous").ariaDisabled = offset === 0;
  byId("next").ariaDisabled = offset + PAGE_ROWS >= longest;
  return state.tab === "routes" ? routesView(answer) : backendsView(answer);
}

export function refreshList() {
  const { tab, q, sort, offset } = state;
  for (const id of ["search", "sort", "pager"]) byId(id).hidden = tab === "gateway";
  if (tab === "gateway") return panel.put(lastStatus && gatewayView(lastStatus));
  panel.ask(`debug/${tab}`, { q, sort, offset, limit: PAGE_ROWS }, listView);
}

function turnTo(offset) {
  change({ offset });
  refreshList();
}

for (const [id, step] of [["previous", -PAGE_ROWS], ["next", PAGE_ROWS]]) {
  byId(id).addEventListener("click", () => {
    if (byId(id).ariaDisabled === "true") return;
    if (byId("lists").getBoundingClientRect().top < 0) byId("lists").scrollIntoView();
    turnTo(Math.max(state.offset + step, 0));
  });
}

onButton(byId("list"), (id) => {
  toggleEndpoints(id);
  refreshList();
});
