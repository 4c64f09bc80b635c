// Numbers, names and times as text.

export const count = (number) => number.toLocaleString("en");
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const rateText = (rate) => rate == null ? "…"
  : rate === 0 || rate >= 10 ? count(Math.round(rate)) : Math.max(rate, 0.1).toFixed(1);
export const causeText = (cause) => cause.replaceAll("_", " ");
export const backendName = (backend) => `${backend.namespace}/${backend.name}${backend.port ? ":" + backend.port : ""}`;
export const objectName = (route) => route.object?.replace(/^Ingress\//, "") ?? "built in";

// Ages go by the gateway's clock, which may not be the browser's.
let clockOffset = 0;
export const setClock = (time) => clockOffset = Date.parse(time) - Date.now();
export const age = (time) => Date.now() + clockOffset - Date.parse(time);
export const isRecent = (time) => Boolean(time) && age(time) < 60_000;

export function durationText(ms) {
  const units = [["day", 86_400_000], ["hour", 3_600_000], ["minute", 60_000], ["second", 1000]];
  const [unit, size] = units.find(([, each]) => ms >= 2 * each) ?? units.at(-1);
  return plural(Math.max(Math.floor(ms / size), 0), unit);
}

export const agoText = (time) => age(time) < 2000 ? "just now" : `${durationText(age(time))} ago`;
