// Cells that several tables share.

import { el, visible } from "./dom.js";
import { ratesOf } from "./rates.js";
import { agoText, backendName, count, isRecent, objectName, rateText } from "./words.js";

export function pathCell(route, link) {
  const path = el("code", route.path ?? "any other path");
  const linked = link ? Object.assign(el("a", path), { href: link, title: "Explain this URL" }) : path;
  return el("td.path", el("span.kind", route.type), linked, route.methods && el("small", route.methods.join(", ")));
}

export function objectCell(route) {
  const priority = route.priority != null && el("span.dim", ` priority ${route.priority}`);
  return Object.assign(el("td", objectName(route), priority), { title: visible(`${route.file}:${route.line}`) });
}

export function backendCell(route) {
  if (route.status) return el("td", el("span.badge.warn", route.status), el("small", route.reason));
  if (!route.backend) return el("td.dim", "none");
  const warning = route.backend.address_count === 0 && [" ", el("span.badge.bad", "no address")];
  return el("td", backendName(route.backend), warning);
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
export const hostCell = (host) => host ? el("td", el("code", host)) : el("td.dim", "any host");
