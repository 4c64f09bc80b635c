// Asks the gateway, and never leaves one question's answer under another.

import { el, show } from "./dom.js";

const TIMEOUT_MS = 10_000;
const PATIENCE_MS = 250;

export async function get(target) {
  const response = await fetch(target, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  const body = await response.json();
  if (!response.ok) throw Object.assign(new Error(body.error), { isRefusal: true });
  return body;
}

// A part of the page that shows an answer. It has one request open at a time, so fast typing piles up none.
export class Panel {
  #node;
  #wanted = null;
  #isAsking = false;
  #timer;
  hasFailed = false;

  constructor(node) {
    this.#node = node;
  }

  // Shows what needs no request.
  put(...children) {
    this.#wanted = null;
    this.#settle(children.flat());
  }

  async ask(path, parameters, view) {
    const target = `${path}?${new URLSearchParams(parameters)}`;
    if (target !== this.#wanted?.target) this.#wait();
    this.#wanted = { target, view };
    if (this.#isAsking) return;
    this.#isAsking = true;
    try {
      for (let asked; this.#wanted && this.#wanted !== asked;) await this.#answer(asked = this.#wanted);
    } finally {
      this.#isAsking = false;
    }
  }

  async #answer({ target, view }) {
    const { answer, error } = await get(target).then((answer) => ({ answer }), (error) => ({ error }));
    if (target !== this.#wanted?.target) return;
    this.hasFailed = Boolean(error) && !error.isRefusal;
    if (answer) return this.#settle(view(answer));
    // An answer to the same question stays, under the page's alert that it is old.
    if (this.hasFailed && !this.#node.ariaBusy) return;
    this.#settle(el("p.note.warn", this.hasFailed ? "The gateway does not answer. Trying again…" : error.message));
  }

  #wait() {
    if (this.#node.ariaBusy) return;
    this.#node.ariaBusy = "true";
    this.#timer = setTimeout(() => show(this.#node, el("p.note.dim", "Waiting for the gateway…")), PATIENCE_MS);
  }

  #settle(children) {
    clearTimeout(this.#timer);
    this.#node.ariaBusy = null;
    show(this.#node, children);
  }
}
