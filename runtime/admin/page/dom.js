// Builds the document. Every string enters it through el(), as text.

export const byId = (id) => document.getElementById(id);

// Control characters, and marks that reorder text, are shown as escapes.
export function visible(text) {
  return String(text).replace(/[\p{Cc}\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu,
    (c) => "\\u" + c.codePointAt(0).toString(16).padStart(4, "0"));
}

// el("td.number", "text", node, [more]). Children that are null, false or "" are left out.
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) node.append(child instanceof Node ? child : visible(child));
  }
  return node;
}

// Replaces only the nodes that differ, so that a refresh keeps the selection and the focus.
export function show(parent, ...children) {
  const wanted = children.flat().filter(Boolean);
  const present = [...parent.childNodes];
  for (const extra of present.slice(wanted.length)) extra.remove();
  wanted.forEach((node, i) => {
    const old = present[i];
    if (!old) return parent.append(node);
    if (old.isEqualNode(node)) return;
    if (old.cloneNode().isEqualNode(node.cloneNode())) show(old, [...node.childNodes]);
    else old.replaceWith(node);
  });
}

// A heading that starts with "#" is for a column of numbers. In a narrow window, each cell shows its own heading.
export function table(headings, rows) {
  const labels = headings.map((text) => text.replace("#", ""));
  const head = labels.map((label, i) => el(label === headings[i] ? "th" : "th.number", label));
  const body = el("tbody", rows);
  for (const { cells } of body.rows) {
    if (cells.length === labels.length) labels.forEach((label, i) => cells[i].dataset.label = label);
  }
  return el("table", el("thead", el("tr", head)), body);
}

export const wideCell = (columns, ...children) => Object.assign(el("td", children), { colSpan: columns });

// show() keeps old nodes, so a button has no listener of its own: onButton() is told its value.
export const button = (value, text) => Object.assign(el("button.more", text), { value });

export function onButton(parent, act) {
  parent.addEventListener("click", ({ target }) => target.matches("button.more") && act(target.value));
}

export function chart(values, tone) {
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
