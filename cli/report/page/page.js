// Fills the page from the embedded data.

/** Like addElement, but a line breaks only at a space, and so never inside a file's name. */
function addWords(parent, tag, text, className = "") {
  const element = addElement(parent, tag, "", className);
  text.split(" ").forEach((word, at) => {
    if (at > 0) element.append(" ");
    addElement(element, "span", word, "word");
  });
}

function showAccount({ accountTitle, parts }) {
  const fills = [STYLES.kernel.fill, STYLES.to.fill, STYLES.blocking.fill, STYLES.enqueue.fill, STYLES.host.fill];
  byId("account").hidden = parts.length === 0;
  byId("account").querySelector("h2").textContent = accountTitle;
  parts.forEach(([name, time, share], at) => {
    const segment = addElement(byId("bar"), "div");
    segment.title = `${name}: ${time}, ${share}`;
    Object.assign(segment.style, { width: share, background: fills[at] });
    const entry = addElement(byId("parts"), "li");
    addElement(entry, "span").style.background = fills[at];
    entry.append(segment.title);
  });
}

function showFigures(report) {
  document.title = byId("title").textContent = report.title;
  for (const note of report.notes) addWords(byId("notes"), "li", note);
  for (const [name, value] of report.figures) {
    const figure = addElement(byId("figures"), "div");
    addElement(figure, "dt", name);
    addElement(figure, "dd", value);
  }
}

function showTable({ title, numberColumns, heading, rows }) {
  if (rows.length === 0) return;
  addElement(byId("tables"), "h2", title);
  const table = addElement(addElement(byId("tables"), "div", "", "rows"), "table");
  for (const cells of [heading, ...rows]) {
    const row = addElement(table, "tr");
    cells.forEach((text, at) => {
      addElement(row, cells === heading ? "th" : "td", text, at < numberColumns ? "number" : "");
    });
  }
}

function showLegend(model) {
  const used = new Set(model.labels.map((label) => label.style));
  for (const [style, { legend, fill }] of Object.entries(STYLES)) {
    if (!used.has(style)) continue;
    const entry = addElement(byId("legend"), "li");
    addElement(entry, "span").style.background = fill;
    entry.append(legend);
  }
}

/** At most one such button is pressed. */
function highlightWith(button, timeline, slices) {
  button.setAttribute("aria-pressed", "false");
  button.addEventListener("click", () => {
    const pressed = document.querySelector('[aria-pressed="true"]');
    pressed?.setAttribute("aria-pressed", "false");
    if (pressed !== button) button.setAttribute("aria-pressed", "true");
    timeline.highlight(pressed === button ? null : slices());
  });
}

function showFindings(report, timeline) {
  if (report.findings.length === 0) addElement(byId("findings"), "p", report.withoutFindings);
  report.findings.forEach((finding, at) => {
    const button = addElement(byId("findings"), "button", "", "finding");
    button.title = "Highlight in the timeline";
    addWords(button, "strong", `${at + 1}. ${finding.title}`);
    addWords(button, "span", `Loss: ${finding.loss}`, "loss");
    addWords(button, "span", finding.evidence);
    addWords(button, "span", finding.remedy, "remedy");
    highlightWith(button, timeline, () => finding.slices);
  });
}

/** As in #timeline&finding=1&from=2.5&to=4, with times in milliseconds. */
function followAddress(timeline) {
  const options = new URLSearchParams(location.hash.slice(1));
  document.body.classList.toggle("only-timeline", options.has("timeline"));
  const finding = document.querySelectorAll(".finding")[options.get("finding") - 1];
  if (finding?.getAttribute("aria-pressed") === "false") finding.click();
  const [from, to] = ["from", "to"].map((name) => parseFloat(options.get(name)) * 1e6);
  if (Number.isFinite(from) || Number.isFinite(to)) {
    timeline.show(from || 0, to || timeline.model.span);
  }
  timeline.repaint();
}

const report = JSON.parse(byId("data").textContent);
byId("data").remove(); // Its text may take tens of megabytes.
const model = new Model(report.timeline);
const timeline = new Timeline(model);
showFigures(report);
showAccount(report);
showLegend(model);
showFindings(report, timeline);
report.tables.forEach(showTable);
highlightWith(byId("critical-path"), timeline, () => model.workOfTasks(model.criticalPath));
followAddress(timeline);
window.addEventListener("hashchange", () => followAddress(timeline));
