// The debug page: ties its controls to the link, and refreshes it.

import { get } from "./ask.js";
import { byId, el } from "./dom.js";
import { explain, explainIfFailed } from "./explain.js";
import { change, readLink, state } from "./link.js";
import { refreshList } from "./list.js";
import { REFRESH_MS, forgetOldReadings } from "./rates.js";
import { lastStatus, showSilence, showStatus } from "./status.js";

const SILENCE_MS = 2000;

const tabs = [...byId("tabs").children];

async function refresh() {
  const timer = setTimeout(showSilence, SILENCE_MS, "waiting", "still waiting");
  try {
    if (document.hidden) return;
    const before = lastStatus?.artifact.hash;
    showStatus(await get("status"));
    if (before && before !== lastStatus.artifact.hash) explain();
    else explainIfFailed();
    refreshList();
  } catch (error) {
    showSilence("unreachable", error.message);
  } finally {
    clearTimeout(timer);
    forgetOldReadings();
    setTimeout(refresh, REFRESH_MS);
  }
}

function changeList(changes) {
  change({ offset: 0, ...changes });
  for (const tab of tabs) {
    tab.ariaSelected = tab.value === state.tab;
    tab.tabIndex = tab.value === state.tab ? 0 : -1;
  }
  refreshList();
}

function followLink() {
  readLink();
  const known = (choices, value) => ([...choices].find((each) => each.value === value) ?? choices[0]).value;
  if (known(byId("method").options, state.method) !== state.method) byId("method").append(el("option", state.method));
  changeList({ tab: known(tabs, state.tab), sort: known(byId("sort").options, state.sort), offset: state.offset });
  if (byId("url").value !== state.url) byId("url").focus();
  for (const [id, key] of [["method", "method"], ["url", "url"], ["search", "q"], ["sort", "sort"]]) {
    byId(id).value = state[key];
  }
  explain();
}

tabs.forEach((tab, i) => {
  tab.addEventListener("click", () => changeList({ tab: tab.value }));
  tab.addEventListener("keydown", ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const next = tabs.at((i + step) % tabs.length);
    next.focus();
    next.click();
  });
});
for (const type of ["input", "submit"]) {
  byId("explain-form").addEventListener(type, (event) => {
    event.preventDefault();
    change({ method: byId("method").value, url: byId("url").value });
    explain();
  });
}
byId("search").addEventListener("input", () => changeList({ q: byId("search").value }));
byId("sort").addEventListener("change", () => changeList({ sort: byId("sort").value }));
addEventListener("hashchange", followLink);
followLink();
refresh();
