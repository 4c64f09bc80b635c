// What the page shows is kept after the "#", so that its address can be passed on.

const DEFAULTS = { method: "GET", url: "", tab: "routes", q: "", sort: "table", offset: "0" };

// The same that the access log hides.
const CREDENTIALS = ["access_token", "sig", "Signature", "AWSAccessKeyId", "X-Amz-Credential", "X-Amz-Security-Token",
  "X-Amz-Signature", "X-Goog-Signature"];
const CREDENTIAL = new RegExp(`(^|[?&#])(${CREDENTIALS.join("|")})=[^&#]*`, "gi");

// The second form is a password with a "/", "?" or "#" in it, which is told from a port by not being a number.
const USER = /^(\s*(?:[a-z]+:\/\/)?)(?:[^/?#]*@|[^/?#:[]*:(?!\/\/|\d*[/?#])[^@]*@)/i;

const withoutSecrets = (text) => text.replace(USER, "$1").replace(CREDENTIAL, "$1$2=REDACTED");

export const state = { ...DEFAULTS };

export function linkTo(changes = {}) {
  const shared = { ...state, ...changes };
  shared.url = withoutSecrets(shared.url);
  shared.q = shared.q.split(" ").map(withoutSecrets).join(" ");
  return "#" + new URLSearchParams(Object.entries(shared).filter(([key, value]) => String(value) !== DEFAULTS[key]));
}

export function change(changes) {
  Object.assign(state, changes);
  history.replaceState(null, "", linkTo());
}

export function readLink() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const key in DEFAULTS) state[key] = given.get(key) ?? DEFAULTS[key];
  state.offset = Math.max(parseInt(state.offset) || 0, 0);
}
