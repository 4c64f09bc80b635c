// The table of backends and their endpoints.

import { TRAFFIC_HEADINGS, trafficCells } from "./cells.js";
import { button, el } from "./dom.js";
import { groupedTable } from "./routes.js";
import { agoText, causeText, count, isRecent, plural } from "./words.js";

const ENDPOINTS_SHOWN = 8;

const opened = new Set(); // The backends that show every endpoint.

export const toggleEndpoints = (id) => opened.delete(id) || opened.add(id);

function endpointBadge({ address, removed, ejected, failures, last_failure: last }) {
  if (removed) return el("span.badge.removed", `${address} removed`);
  const tone = ejected || isRecent(last) ? "bad" : failures > 0 ? "warn" : "";
  return el(`span.badge.${tone}`, address, ejected && " ejected");
}

function failureNote(endpoint) {
  return el("small", `${endpoint.address}: ${plural(endpoint.failures, "failure")}, the last `
    + `${agoText(endpoint.last_failure)} (${causeText(endpoint.last_cause)})`);
}

// The gateway lists the failing ones first.
function endpointsCell({ id, endpoints }) {
  const current = endpoints.filter((each) => !each.removed);
  const few = current.slice(0, ENDPOINTS_SHOWN);
  const shown = opened.has(id) ? endpoints : few;
  const rest = [[current.length - few.length, "more"], [endpoints.length - current.length, "removed"]]
    .filter(([number]) => number > 0).map(([number, kind]) => `${count(number)} ${kind}`).join(" and ");
  return el("td.endpoints",
    el("div", current.length === 0 && el("span.badge.bad", "no address"), shown.map(endpointBadge)),
    el("div", shown.filter((each) => each.failures > 0).map(failureNote)),
    rest && button(id, opened.has(id) ? "Show fewer" : `Show ${rest}`));
}

function backendRow(backend) {
  const causes = Object.entries(backend.failed_tries).map(([cause, n]) => el("div", `${count(n)} ${causeText(cause)}`));
  const isHttp = backend.routes > 0 || backend.streams === 0;
  const kinds = [isHttp && backend.protocol, backend.streams > 0 && `L4, ${plural(backend.connections, "connection")}`];
  const requestCells = isHttp
    ? [el(`td.number.${backend.retries ? "" : "dim"}`, count(backend.retries)), trafficCells(backend.id, backend)]
    : ["Retries", ...TRAFFIC_HEADINGS].map(() => el("td"));
  return el("tr", el("td", backend.id, el("small", [...kinds, backend.address_source].filter(Boolean).join(" · "))),
    endpointsCell(backend), el(`td.tight.${isRecent(backend.last_error) ? "bad" : "dim"}`, causes), requestCells);
}

export function backendsView({ backends }) {
  return groupedTable(["Backend", "Endpoints", "Failed tries", "#Retries", ...TRAFFIC_HEADINGS], backends, backendRow);
}
