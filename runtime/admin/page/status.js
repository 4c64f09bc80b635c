// The gateway as a whole: the summary, the alerts, the tiles and the Gateway tab.

import { byId, chart, el, show } from "./dom.js";
import { ratesOf } from "./rates.js";
import { age, agoText, causeText, count, durationText, plural, rateText, setClock } from "./words.js";

const CERTIFICATES_SHOWN = 20;
const CHART_POINTS = 60;
const EXPIRY_WARNING_MS = 14 * 86_400_000;

const charted = { requestRates: [], errorRates: [] };
export let lastStatus = null;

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

export function gatewayView(status) {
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
    charted.requestRates = [...charted.requestRates, rates.requests].slice(-CHART_POINTS);
    charted.errorRates = [...charted.errorRates, rates.errors].slice(-CHART_POINTS);
  }
  const tile = (title, value, detail, line) => el("div.tile", el("span.dim", title), value, el("small", detail), line);
  const tone = rates.errors > 0 ? "bad" : "";
  const contents = [artifact.listeners > 0 && plural(artifact.listeners, "listener"), plural(artifact.hosts, "host"),
    plural(artifact.backends, "backend"), plural(artifact.endpoints, "endpoint")].filter(Boolean);
  return [
    tile("Requests/s", el("strong", rateText(rates.requests)), `${count(traffic.requests)} in all`,
      chart(charted.requestRates, "accent")),
    tile("Errors/s", el(`strong.${tone}`, rateText(rates.errors)), `${count(traffic.errors)} in all: 5xx, or cut short`,
      chart(charted.errorRates, "bad")),
    tile("Open connections", el("strong", count(traffic.open_connections)),
      `${plural(traffic.open_requests, "request")} in progress`),
    tile("Routes", el("strong", count(artifact.routes)), contents.join(" · "))];
}

export function showStatus(status) {
  const { artifact } = status;
  lastStatus = status;
  setClock(status.time);
  show(byId("summary"), status.ready ? el("span.badge.good", "ready") : el("span.badge.warn", "stopping"),
    el("span", "artifact ", el("code", artifact.hash),
      ` · ${artifact.matcher} matcher · loaded ${agoText(artifact.loaded_at)}`));
  byId("headers").hidden = !artifact.listeners;
  show(byId("alerts"), alertsView(status));
  show(byId("tiles"), tilesView(status));
}

export function showSilence(state, detail) {
  show(byId("summary"), el("span.badge.bad", state));
  show(byId("alerts"), el("p.alert", `The gateway does not answer, so what follows is old: ${detail}`));
}
