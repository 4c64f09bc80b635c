// The tables of routes and streams.

import { TRAFFIC_HEADINGS, backendCell, hostCell, lastErrorNote, objectCell, pathCell, trafficCells } from "./cells.js";
import { el, table, wideCell } from "./dom.js";
import { linkTo, state } from "./link.js";
import { backendName, count } from "./words.js";

const MATCH_HEADINGS = {
  serves: "Serves what you searched for",
  fallback: "Next in line for it",
  text: "Other matches",
};

// A heading starts each kind of match, unless all were found by their text.
export function groupedTable(headings, items, rowOf, firstRow) {
  const rows = items.map((item, i) => [
    item.match !== (items[i - 1]?.match ?? "text")
      && el("tr.group", wideCell(headings.length, MATCH_HEADINGS[item.match])),
    rowOf(item)]);
  return (items.length > 0 || firstRow) && table(headings, [firstRow, rows]);
}

function explainLink(route) {
  if (route.type === "Regex") return null;
  const { protocol = "HTTP", port = 80 } = route.listener ?? {};
  const host = route.set.replace("*", "any") || "any.example";
  const portText = port === (protocol === "HTTPS" ? 443 : 80) ? "" : `:${port}`;
  const url = `${protocol.toLowerCase()}://${host}${portText}${route.path || "/"}`;
  return linkTo({ method: route.methods?.[0] ?? "GET", url });
}

function routeRow(route) {
  return el("tr", hostCell(route.set, route.listener), pathCell(route, explainLink(route)), objectCell(route),
    backendCell(route), trafficCells(`${route.id} ${route.backend && backendName(route.backend)}`, route));
}

function unroutedRow(unrouted) {
  return el("tr.unrouted", el("td", el("span.badge.warn", "no route")), el("td.dim", "unmatched or refused"),
    el("td"), el("td"), trafficCells("unrouted", unrouted));
}

function streamRow(stream) {
  return el("tr.stream", hostCell(stream.host ?? (stream.port && `port ${stream.port}`), stream.listener),
    el("td", stream.mode), objectCell(stream), backendCell(stream), el("td.number", count(stream.connections)),
    el("td.number", lastErrorNote(stream)));
}

export function routesView({ routes, streams, unrouted, offset }) {
  const firstRow = offset === 0 && !state.q.trim() && unrouted.requests > 0 && unroutedRow(unrouted);
  const tables = [
    groupedTable(["Host", "Path", "Object", "Backend", ...TRAFFIC_HEADINGS], routes, routeRow, firstRow),
    groupedTable(["Stream", "Mode", "Object", "Backend", "#Connections", "#Last failure"], streams, streamRow)];
  return streams[0]?.match === "serves" && routes[0]?.match !== "serves" ? tables.reverse() : tables;
}
