// Cells that several tables share.

import { el, visible } from "./dom.js";
import { ratesOf } from "./rates.js";
import { agoText, backendName, count, isRecent, objectName, plural, rateText } from "./words.js";

export function pathCell(route, link) {
  const path = el("code", route.path ?? "any other path");
  const linked = link ? Object.assign(el("a", path), { href: link, title: "Explain this URL" }) : path;
  return el("td.path", el("span.kind", route.type), linked, route.methods && el("small", route.methods.join(", ")),
    route.conditions?.map((condition) => el("small", condition)));
}

export function objectCell(route) {
  const priority = route.priority != null && el("span.dim", ` priority ${route.priority}`);
  return Object.assign(el("td", objectName(route), priority), { title: visible(`${route.file}:${route.line}`) });
}

// "25% shop/api:8000" for each share.
export function shareTexts(shares) {
  const total = shares.reduce((sum, share) => sum + share.weight, 0);
  return shares.map(({ weight, backend, status }) =>
    `${Number((100 * weight / total).toPrecision(3))}% ${backend ? backendName(backend) : status ?? "closed"}`);
}

function sharesCell(shares) {
  return el("td", shareTexts(shares).map((text, i) => el("div", text,
    shares[i].backend?.address_count === 0 && [" ", el("span.badge.bad", "no address")],
    shares[i].requests != null && el("span.dim", ` · ${plural(shares[i].requests, "request")}`))));
}

export function backendCell(route) {
  if (route.shares) return sharesCell(route.shares);
  if (route.redirect) return el("td", el("span.badge", route.status), " ", el("code", route.redirect));
  if (route.status) return el("td", el("span.badge.warn", route.status), el("small", route.reason));
  if (!route.backend) return el("td.dim", "none");
  const warning = route.backend.address_count === 0 && [" ", el("span.badge.bad", "no address")];
  return el("td", backendName(route.backend), warning,
    route.mirrors?.map(({ backend, percent }) => el("small", `${percent}% copied to ${backendName(backend)}`)));
}

export function lastErrorNote({ last_error: time }) {
  return time && el(`small.${isRecent(time) ? "bad" : ""}`, agoText(time));
}

export function trafficCells(id, item) {
  const rates = ratesOf(id, item);
  const cell = (value, text, tone, note) => el(`td.number.${value ? tone : "dim"}`, text(value), note);
  return [cell(rates.requests, rateText, ""), cell(rates.errors, rateText, "bad"),
    cell(item.requests, count, ""),
    cell(item.errors, count, isRecent(item.last_error) ? "bad" : "", item.errors > 0 && lastErrorNote(item))];
}

export const TRAFFIC_HEADINGS = ["#Requests/s", "#Errors/s", "#Requests", "#Errors"];
export const listenerText = (listener) => `${listener.name} · port ${listener.port}`;

export function hostCell(host, listener) {
  const note = listener && el("small", listenerText(listener));
  return host ? el("td", el("code", host), note) : el("td.dim", "any host", note);
}
