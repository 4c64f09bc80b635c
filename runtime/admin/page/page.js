// The debug page. The gateway searches, sorts and pages, so the page never holds a whole table.
// Every string enters the document through el(), as text.

const REFRESH_MS = 1000;
const RATE_WINDOW_MS = 5000;
const PAGE_ROWS = 50;
const LOSERS_SHOWN = 12;
const ENDPOINTS_SHOWN = 8;
const CERTIFICATES_SHOWN = 20;
const CHART_POINTS = 60;
const RECENT_MS = 60_000;
const EXPIRY_WARNING_MS = 14 * 86_400_000;

const byId = (id) => document.getElementById(id);
const view = { tab: "routes", offset: 0, status: null, requestRates: [], errorRates: [] };

// ---- Building the document

// Control characters, and marks that reorder text, are shown as escapes.
function visible(text) {
  return String(text).replace(/[\p{Cc}\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu,
    (c) => "\\u" + c.codePointAt(0).toString(16).padStart(4, "0"));
}

// el("td.number", "text", node, [more]). Children that are null, false or "" are left out.
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) node.append(child instanceof Node ? child : visible(child));
  }
  return node;
}

// Replaces only the nodes that differ, so that a refresh keeps the selection and the focus.
function show(parent, ...children) {
  const wanted = children.flat().filter(Boolean);
  const present = [...parent.childNodes];
  if (present.length !== wanted.length) return parent.replaceChildren(...wanted);
  present.forEach((old, i) => {
    if (old.isEqualNode(wanted[i])) return;
    if (old.cloneNode().isEqualNode(wanted[i].cloneNode())) show(old, [...wanted[i].childNodes]);
    else old.replaceWith(wanted[i]);
  });
}

// A heading that starts with "#" is for a column of numbers.
function table(headings, rows) {
  const head = headings.map((text) => el(text.startsWith("#") ? "th.number" : "th", text.replace("#", "")));
  return el("table", el("thead", el("tr", head)), el("tbody", rows));
}

function chart(values, tone) {
  const svg = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [frame, line] = [svg("svg"), svg("polyline")];
  const top = Math.max(...values, 1e-9);
  line.setAttribute("points", values.map((value, i) => `${i},${1 - value / top}`).join(" "));
  frame.setAttribute("viewBox", `0 0 ${Math.max(values.length - 1, 1)} 1`);
  frame.setAttribute("preserveAspectRatio", "none");
  frame.classList.add(tone);
  frame.append(line);
  return frame;
}

// ---- Words and numbers

const count = (number) => number.toLocaleString("en");
const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const rateText = (rate) => rate == null ? "…" : rate === 0 || rate >= 10 ? count(Math.round(rate)) : rate.toFixed(1);
const causeText = (cause) => cause.replaceAll("_", " ");
const backendName = (backend) => `${backend.namespace}/${backend.name}${backend.port ? ":" + backend.port : ""}`;
const objectName = (route) => route.object.replace(/^Ingress\//, "");

// By the gateway's clock, which may not be the browser's.
const age = (time) => Date.parse(view.status.time) - Date.parse(time);

function durationText(ms) {
  const units = [["day", 86_400_000], ["hour", 3_600_000], ["minute", 60_000], ["second", 1000]];
  const [unit, size] = units.find(([, each]) => ms >= 2 * each) ?? units.at(-1);
  return plural(Math.max(Math.floor(ms / size), 0), unit);
}

const agoText = (time) => age(time) < 2000 ? "just now" : `${durationText(age(time))} ago`;

// ---- Asking the gateway

async function get(path, parameters = {}) {
  const response = await fetch(`${path}?${new URLSearchParams(parameters)}`, { signal: AbortSignal.timeout(10_000) });
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

// Runs `task` for one caller at a time, and once more if it was called meanwhile. So fast typing
// neither piles up requests nor lets an old answer come last.
function oneAtATime(task) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await task();
      }
    } finally {
      running = false;
    }
  };
}

const readings = new Map();

// Requests and errors a second, over the last few seconds. Unknown at first, unless there were none.
function ratesOf(id, { requests, errors }) {
  const at = performance.now();
  const kept = readings.get(id) ?? [];
  while (kept.length > 1 && at - kept[0].at > RATE_WINDOW_MS) kept.shift();
  readings.set(id, [...kept, { at, requests, errors }]);
  const [first] = kept;
  if (!first || at - first.at < REFRESH_MS / 2) return requests === 0 ? { requests, errors } : {};
  const perSecond = (more) => Math.max(more, 0) * 1000 / (at - first.at);
  return { requests: perSecond(requests - first.requests), errors: perSecond(errors - first.errors) };
}

function forgetOldReadings() {
  for (const [id, kept] of readings) {
    if (performance.now() - kept.at(-1).at > 3 * RATE_WINDOW_MS) readings.delete(id);
  }
}

// ---- Cells that several tables share

function pathCell(route, link) {
  const path = el("code", route.path ?? "any other path");
  const linked = link ? Object.assign(el("a", path), { href: link, title: "Explain this URL" }) : path;
  return el("td", el("span.kind", route.type), linked, route.methods && el("small", route.methods.join(", ")));
}

function objectCell(route) {
  const priority = route.priority != null && el("span.dim", ` priority ${route.priority}`);
  return Object.assign(el("td", objectName(route), priority), { title: visible(`${route.file}:${route.line}`) });
}

function backendCell(route) {
  if (route.status) return el("td", el("span.badge.warn", route.status), el("small", route.reason));
  if (!route.backend) return el("td.dim", "none");
  const warning = route.backend.address_count === 0 && [" ", el("span.badge.bad", "no address")];
  return el("td", backendName(route.backend), warning);
}

function trafficCells(item) {
  const rates = ratesOf(item.id, item);
  const cell = (value, text, tone) => el(`td.number.${value ? tone : "dim"}`, text(value));
  return [cell(rates.requests, rateText, ""), cell(rates.errors, rateText, "bad"),
    cell(item.requests, count, ""), cell(item.errors, count, "bad")];
}

const TRAFFIC_HEADINGS = ["#Requests/s", "#Errors/s", "#Requests", "#Errors"];
const hostCell = (host) => host ? el("td", el("code", host)) : el("td.dim", "any host");

// ---- Explain

function outcomeView({ request, backend, stream, status, reason, upstream }) {
  const name = backend && backendName(backend);
  const outcome = (tone, fate, ...details) =>
    el("p.outcome", el(`strong.${tone}`, `→ ${fate}`), el("span.dim", details));
  if (stream) return outcome("good", name ?? "closed", `TLS ${stream.mode} by ${stream.object}`);
  const matched = request.matched_path && [" · matched as ", el("code", request.matched_path)];
  if (status) return outcome("bad", status, name && `${name}: `, reason, matched);
  const source = backend.address_source === "dns" ? "by its DNS name" : plural(backend.address_count, "endpoint");
  return outcome("good", name, source, matched, " · sent as ", el("code", upstream.host + upstream.path));
}

function candidateRows(route) {
  const [row, tone] = { "wins": ["wins", "good"], "no match": ["missed", ""] }[route.verdict] ?? ["", "warn"];
  const cells = [el("td.tight", el(`span.badge.${tone}`, route.verdict)), hostCell(route.set),
    el("td.number.dim", route.position), pathCell(route), objectCell(route), backendCell(route),
    el("td.dim", `${route.file}:${route.line}`)];
  const reason = Object.assign(el("td", `The winner comes first: ${route.reason}`), { colSpan: cells.length - 1 });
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
      el("code", "minke explain --gateway"), " lists them all.")];
}

const explain = oneAtATime(async () => {
  const request = { method: byId("method").value, url: byId("url").value.trim() };
  if (!request.url) return show(byId("explanation"));
  try {
    show(byId("explanation"), explanationView(await get("debug/explain", { ...request, limit: LOSERS_SHOWN })));
  } catch (error) {
    show(byId("explanation"), el("p.note.warn", error.message));
  }
});

// The request is kept after the "#", so that the page's address can be passed on.
function explainFromAddress() {
  const request = new URLSearchParams(location.hash.slice(1));
  byId("url").value = request.get("url") ?? "";
  const method = request.get("method") ?? "GET";
  const known = [...byId("method").options].some((option) => option.value === method);
  if (!known) byId("method").append(el("option", method));
  byId("method").value = method;
  explain();
}

function explainFromForm(event) {
  event.preventDefault();
  history.replaceState(null, "", "#" + new URLSearchParams({ method: byId("method").value, url: byId("url").value }));
  explain();
}

// ---- Routes and backends

function explainLink(route) {
  if (route.type === "Regex") return null;
  const url = `http://${route.set.replace("*", "any") || "any.example"}${route.path || "/"}`;
  return "#" + new URLSearchParams({ method: route.methods?.[0] ?? "GET", url });
}

function routesView({ routes, streams }) {
  const routeRow = (route) => el("tr", hostCell(route.set), pathCell(route, explainLink(route)), objectCell(route),
    backendCell(route), trafficCells(route));
  const streamRow = (stream) => el("tr", el("td", el("code", stream.host ?? `port ${stream.port}`)),
    el("td", stream.mode), objectCell(stream), backendCell(stream));
  return [routes.length > 0 && table(["Host", "Path", "Object", "Backend", ...TRAFFIC_HEADINGS], routes.map(routeRow)),
    streams.length > 0 && table(["Stream", "Mode", "Object", "Backend"], streams.map(streamRow))];
}

function endpointsCell(endpoints) {
  if (endpoints.length === 0) return el("td", el("span.badge.bad", "no address"));
  const shown = [...endpoints].sort((a, b) => b.failures - a.failures).slice(0, ENDPOINTS_SHOWN);
  const tone = (endpoint) => endpoint.failures === 0 ? ""
    : endpoint.ejected || age(endpoint.last_failure) < RECENT_MS ? "bad" : "warn";
  const failureText = (endpoint) => `${endpoint.address}: ${plural(endpoint.failures, "failure")}, the last `
    + `${agoText(endpoint.last_failure)} (${causeText(endpoint.last_cause)})${endpoint.ejected ? "; ejected" : ""}`;
  return el("td.endpoints", shown.map((endpoint) => el(`span.badge.${tone(endpoint)}`, endpoint.address)),
    endpoints.length > shown.length && el("span.dim", `and ${count(endpoints.length - shown.length)} more`),
    shown.filter((endpoint) => endpoint.failures > 0).map((endpoint) => el("small", failureText(endpoint))));
}

function backendRow(backend) {
  const causes = Object.entries(backend.failed_tries).map(([cause, n]) => el("div", `${count(n)} ${causeText(cause)}`));
  return el("tr", el("td", backend.id, el("small", `${backend.protocol} · ${backend.address_source}`)),
    endpointsCell(backend.endpoints), el("td.tight.warn", causes),
    el(`td.number.${backend.retries ? "" : "dim"}`, count(backend.retries)), trafficCells(backend));
}

function backendsView({ backends }) {
  const headings = ["Backend", "Endpoints", "Failed tries", "#Retries", ...TRAFFIC_HEADINGS];
  return backends.length > 0 && table(headings, backends.map(backendRow));
}

function showPager({ offset, matched, total }, noun) {
  const end = Math.min(offset + PAGE_ROWS, matched);
  const range = matched > PAGE_ROWS ? `${count(offset + 1)} to ${count(end)} of ` : "";
  const filter = matched < total ? ` found among ${count(total)}` : "";
  show(byId("range"), el("span", range + plural(matched, noun) + filter));
  byId("previous").disabled = offset === 0;
  byId("next").disabled = end === matched;
}

const refreshList = oneAtATime(async () => {
  const { tab, offset, status } = view;
  if (!status) return;
  for (const id of ["search", "sort", "pager"]) byId(id).hidden = tab === "gateway";
  if (tab === "gateway") return show(byId("list"), gatewayView(status));
  try {
    const wanted = { q: byId("search").value, sort: byId("sort").value, offset, limit: PAGE_ROWS };
    const answer = await get(`debug/${tab}`, wanted);
    if (offset > 0 && offset >= answer.matched) return turnTo(0);
    show(byId("list"), tab === "routes" ? routesView(answer) : backendsView(answer));
    showPager(answer, tab.slice(0, -1));
  } catch (error) {
    show(byId("range"), el("span.warn", error.message));
  }
});

function turnTo(offset) {
  view.offset = offset;
  refreshList();
}

// ---- The gateway as a whole

function facts(title, pairs, otherwise) {
  const rows = pairs.map(([name, value]) => [el("dt", name), el("dd", value)]);
  return el("div", el("h2", title), rows.length > 0 ? el("dl", rows) : el("p.dim", otherwise));
}

// Those that need attention come first.
function certificateFacts(certificates) {
  const timeLeft = (each) => each.loaded ? -age(each.expires_at) : -Number.MAX_VALUE;
  const state = (each) => !each.loaded ? el("span.bad", "missing or unusable")
    : timeLeft(each) < 0 ? el("span.bad", "expired")
      : el(`span.${timeLeft(each) < EXPIRY_WARNING_MS ? "warn" : ""}`, `expires in ${durationText(timeLeft(each))}`);
  const shown = [...certificates].sort((a, b) => timeLeft(a) - timeLeft(b)).slice(0, CERTIFICATES_SHOWN);
  const part = shown.length < certificates.length ? `: ${shown.length} of ${count(certificates.length)}` : "";
  return facts(`Certificates${part}`, shown.map((each) => [each.name, state(each)]), "None is in use.");
}

function artifactFacts(artifact) {
  return facts("Artifact", [
    ["File", el("code", artifact.path)],
    ["Hash", el("code", artifact.hash)],
    ["Size", plural(artifact.bytes, "byte")],
    ["Profile", artifact.profile],
    ["Matcher", [artifact.matcher, artifact.fallback_reason && ` (${artifact.fallback_reason})`]],
    ["Loaded", artifact.loaded_at]]);
}

function processFacts({ version, uptime_seconds: uptime, workers, reloads }) {
  return facts("Process", [
    ["Version", version],
    ["Up for", durationText(uptime * 1000)],
    ["Workers", workers],
    ["Reloads", `${count(reloads.succeeded)} succeeded, ${count(reloads.failed)} failed`]]);
}

function tracingFacts(tracing) {
  if (!tracing) return facts("Tracing", [], "Off: --trace-otlp or --trace-zipkin turns it on.");
  return facts("Tracing", [
    ["Collector", el("code", tracing.endpoint)],
    ["Encoding", tracing.encoding],
    ["Sampled", `${Number((tracing.sample_ratio * 100).toPrecision(6))}% of new traces`],
    ["Spans", `${count(tracing.exported)} sent, ${count(tracing.dropped)} dropped`]]);
}

function gatewayView(status) {
  const log = status.access_log;
  const lines = log ? [["Lines", `${count(log.written)} written, ${count(log.dropped)} dropped`]] : [];
  const causes = Object.entries(status.traffic.failures).map(([cause, n]) => [causeText(cause), count(n)]);
  return el("div.facts", artifactFacts(status.artifact), processFacts(status),
    facts("Answered by the gateway, or cut short", causes, "None."), certificateFacts(status.certificates),
    tracingFacts(status.tracing), facts("Access log", lines, "Off: --access-log turns it on."));
}

function alertsView({ reloads, certificates, tracing }) {
  const unusable = certificates.filter((each) => !each.loaded || age(each.expires_at) > 0);
  return [reloads.last_error && `The last reload failed, so an older table is serving: ${reloads.last_error}`,
    unusable.length > 0
      && `${plural(unusable.length, "certificate")} missing, unusable or expired, such as ${unusable[0].name}.`,
    tracing?.last_error && `Spans are not reaching ${tracing.endpoint}: ${tracing.last_error}`,
  ].filter(Boolean).map((text) => el("p.alert", text));
}

function tilesView({ traffic, artifact }) {
  const rates = ratesOf("all", traffic);
  if (rates.requests != null) {
    view.requestRates = [...view.requestRates, rates.requests].slice(-CHART_POINTS);
    view.errorRates = [...view.errorRates, rates.errors].slice(-CHART_POINTS);
  }
  const tile = (title, value, detail, line) => el("div.tile", el("span.dim", title), value, el("small", detail), line);
  const tone = rates.errors > 0 ? "bad" : "";
  const contents = [plural(artifact.hosts, "host"), plural(artifact.backends, "backend"),
    plural(artifact.endpoints, "endpoint")];
  return [
    tile("Requests/s", el("strong", rateText(rates.requests)), `${count(traffic.requests)} in all`,
      chart(view.requestRates, "accent")),
    tile("Errors/s", el(`strong.${tone}`, rateText(rates.errors)), `${count(traffic.errors)} in all: 5xx, or cut short`,
      chart(view.errorRates, "bad")),
    tile("Open connections", el("strong", count(traffic.open_connections)),
      `${plural(traffic.open_requests, "request")} in progress`),
    tile("Routes", el("strong", count(artifact.routes)), contents.join(" · "))];
}

function showStatus(status) {
  const { artifact } = status;
  if (view.status && view.status.artifact.hash !== artifact.hash) explain();
  view.status = status;
  show(byId("summary"), status.ready ? el("span.badge.good", "ready") : el("span.badge.warn", "stopping"),
    el("span", "artifact ", el("code", artifact.hash),
      ` · ${artifact.matcher} matcher · loaded ${agoText(artifact.loaded_at)}`));
  show(byId("alerts"), alertsView(status));
  show(byId("tiles"), tilesView(status));
}

async function refresh() {
  try {
    if (!document.hidden) {
      showStatus(await get("status"));
      await refreshList();
    }
  } catch (error) {
    show(byId("summary"), el("span.badge.bad", "unreachable"));
    show(byId("alerts"), el("p.alert", `The gateway does not answer, so what follows is old: ${error.message}`));
  }
  forgetOldReadings();
  setTimeout(refresh, REFRESH_MS);
}

// ---- Start

for (const tab of byId("tabs").children) {
  tab.addEventListener("click", () => {
    for (const each of byId("tabs").children) each.setAttribute("aria-selected", each === tab);
    view.tab = tab.value;
    turnTo(0);
  });
}
for (const type of ["input", "submit"]) byId("explain-form").addEventListener(type, explainFromForm);
byId("search").addEventListener("input", () => turnTo(0));
byId("sort").addEventListener("change", () => turnTo(0));
byId("previous").addEventListener("click", () => turnTo(Math.max(view.offset - PAGE_ROWS, 0)));
byId("next").addEventListener("click", () => turnTo(view.offset + PAGE_ROWS));
addEventListener("hashchange", () => {
  explainFromAddress();
  byId("url").focus();
});
explainFromAddress();
refresh();
