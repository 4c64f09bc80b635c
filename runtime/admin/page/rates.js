// Rates, from the totals that the gateway gives at each refresh.

export const REFRESH_MS = 1000;
const RATE_WINDOW_MS = 5000;

const readings = new Map();

// Requests and errors a second, over the last few seconds. Unknown at first, unless there were none.
export function ratesOf(id, { requests, errors }) {
  const at = performance.now();
  const kept = readings.get(id) ?? [];
  while (kept.length > 1 && at - kept[0].at > RATE_WINDOW_MS) kept.shift();
  readings.set(id, [...kept, { at, requests, errors }]);
  const [first] = kept;
  if (!first || at - first.at < REFRESH_MS / 2) return requests === 0 ? { requests, errors } : {};
  const perSecond = (more) => Math.max(more, 0) * 1000 / (at - first.at);
  return { requests: perSecond(requests - first.requests), errors: perSecond(errors - first.errors) };
}

export function forgetOldReadings() {
  for (const [id, kept] of readings) {
    if (performance.now() - kept.at(-1).at > 3 * RATE_WINDOW_MS) readings.delete(id);
  }
}
