// Where one request goes, and why.

import { Panel } from "./ask.js";
import { backendCell, hostCell, listenerText, objectCell, pathCell, shareTexts } from "./cells.js";
import { button, byId, el, onButton, table, wideCell } from "./dom.js";
import { state } from "./link.js";
import { backendName, plural } from "./words.js";

const FIRST_LOSERS = 5;
const MORE_LOSERS = 200;

const panel = new Panel(byId("explanation"));
let shown = { request: "", limit: FIRST_LOSERS };

function outcomeView({ request, backend, stream, status, reason, upstream, listener, location, shares, closed }) {
  const name = backend && backendName(backend);
  const outcome = (tone, fate, ...details) =>
    el("p.outcome", el(`strong.${tone}`, `→ ${fate}`), el("span.dim", details, listener && ` · ${listenerText(listener)}`));
  if (closed) return outcome("bad", "closed", reason);
  if (stream) return outcome("good", name ?? "closed", `TLS ${stream.mode} by ${stream.object}`);
  const matched = request.matched_path && [" · matched as ", el("code", request.matched_path)];
  if (location) return outcome("good", status, "to ", el("code", location), matched);
  if (shares) return outcome("good", shareTexts(shares).join(", "), "by weight", matched);
  if (status) return outcome("bad", status, name && `${name}: `, reason, matched);
  if (!backend || !upstream) return outcome("warn", name ?? "no single backend", reason, matched);
  const sent = upstream.host + upstream.path + (upstream.query ? `?${upstream.query}` : "");
  const source = backend.address_source === "dns" ? "by its DNS name" : plural(backend.address_count, "endpoint");
  return outcome("good", name, source, matched, " · sent as ", el("code", sent));
}

function candidateRows(route) {
  const [row, tone] = { "wins": ["wins", "good"], "no match": ["missed", ""] }[route.verdict] ?? ["", "warn"];
  const cells = [el("td.tight", el(`span.badge.${tone}`, route.verdict)), hostCell(route.set),
    el("td.number.dim", route.position), pathCell(route), objectCell(route), backendCell(route),
    el("td.dim", route.file && `${route.file}:${route.line}`)];
  const reason = wideCell(cells.length - 1, route.verdict === "too late" && "The winner comes first: ", route.reason);
  return [el(`tr.${row}`, cells), route.reason && el("tr.reason", el("td"), reason)];
}

function explanationView(answer) {
  const { candidates, candidates_omitted: omitted } = answer;
  const unknownHost = candidates.length === 0 && answer.request.matched_path;
  const headings = ["Verdict", "Host", "#Order", "Path", "Object", "Backend", "Source"];
  return [outcomeView(answer),
    candidates.length > 0 && table(headings, candidates.map(candidateRows)),
    unknownHost && el("p.note.dim", "No rule names this host, and none is hostless."),
    omitted > 0 && el("p.note.dim", `And ${plural(omitted, "more losing route")}. `,
      button("more", "Show more"))];
}

export function explain() {
  const [method, url] = [state.method, state.url.trim()];
  // Headers may hold credentials, so they stay out of the link.
  const headers = byId("headers").value;
  const request = `${method} ${url} ${headers}`;
  if (shown.request !== request) shown = { request, limit: FIRST_LOSERS };
  if (!url) return panel.put();
  panel.ask("debug/explain", { method, url, headers, sort: "nearest", limit: shown.limit }, explanationView);
}

export const explainIfFailed = () => panel.hasFailed && explain();

onButton(byId("explanation"), () => {
  shown.limit += MORE_LOSERS;
  byId("explanation").focus({ preventScroll: true });
  explain();
});
