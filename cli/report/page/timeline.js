// The timeline's state, and how the pointer and the keys change it.

const SHORTEST_VIEW = 100;
const byId = (id) => document.getElementById(id);

/** Text from the program reaches the page only through here, and so never as markup. */
function addElement(parent, tag, text = "", className = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  if (className) element.className = className;
  return element;
}

class Timeline {
  constructor(model) {
    this.model = model;
    this.canvas = byId("canvas");
    this.viewport = byId("viewport");
    this.highlighted = null;
    this.hovered = -1;
    this.show(0, model.span);
    this.listenToPointer();
    this.listenToControls();
    new ResizeObserver(() => this.repaintSoon()).observe(this.viewport);
    window.addEventListener("resize", () => this.repaintSoon());
    this.viewport.addEventListener("scroll", () => this.repaintSoon());
    this.repaint();
  }

  show(begin, end) {
    // Far into a long run, numbers cannot tell nanoseconds apart.
    const shortest = Math.max(SHORTEST_VIEW, this.model.span * 1e-12);
    const length = Math.min(this.model.span, Math.max(shortest, end - begin));
    this.begin = Math.max(0, Math.min((begin + end - length) / 2, this.model.span - length));
    this.end = this.begin + length;
    const step = length / 100;
    byId("range").textContent = `${timeText(this.begin, step)} to ${timeText(this.end, step)}`;
    this.repaintSoon();
  }

  showWithMargin(begin, end) {
    this.show(begin - (end - begin) / 20, end + (end - begin) / 20);
  }

  zoom(factor, around = (this.begin + this.end) / 2) {
    if (factor > 1 && this.end - this.begin <= SHORTEST_VIEW) return;
    this.show(around - (around - this.begin) / factor, around + (this.end - around) / factor);
  }

  pan(pixels) {
    this.show(this.begin + pixels * this.perPixel(), this.end + pixels * this.perPixel());
  }

  /** Dims all other slices and brings these into view. Null ends that. */
  highlight(slices) {
    this.highlighted = slices && this.model.lanesWith(slices);
    this.repaintSoon();
    if (!slices?.length) return;
    let [begin, end, row] = [Infinity, 0, Infinity];
    for (const slice of slices) {
      begin = Math.min(begin, this.model.begin[slice]);
      end = Math.max(end, this.model.end(slice));
      if (this.model.isWork(slice)) row = Math.min(row, this.model.rowOf[slice]);
    }
    this.showWithMargin(begin, end);
    const hiddenBy = AXIS_HEIGHT + (row + 1) * ROW_HEIGHT - this.viewport.clientHeight;
    this.viewport.scrollTop = hiddenBy > 0 ? (row - 1) * ROW_HEIGHT : 0;
    byId("timeline").scrollIntoView({ block: "nearest" });
  }

  perPixel() {
    return (this.end - this.begin) / Math.max(1, this.viewport.clientWidth - NAMES_WIDTH);
  }

  timeAt(event) {
    const x = event.clientX - this.canvas.getBoundingClientRect().left - NAMES_WIDTH;
    return this.begin + Math.max(0, x) * this.perPixel();
  }

  sliceAt(event) {
    const { left, top } = this.canvas.getBoundingClientRect();
    const y = event.clientY - top - AXIS_HEIGHT;
    if (y < 0 || event.clientX - left < NAMES_WIDTH) return -1;
    const row = this.model.rows[Math.floor((y + this.viewport.scrollTop) / ROW_HEIGHT)];
    return row?.lane?.sliceNear(this.timeAt(event), 3 * this.perPixel()) ?? -1;
  }

  describe(slice) {
    const { model } = this;
    const { style, name, place, details } = model.labelOf(slice);
    const duration = model.duration[slice];
    const lines = [name, STYLES[style].legend + (place && ` at ${place}`), details];
    lines.push(`${timeText(duration)}, from ${timeText(model.begin[slice], duration / 10)}`);
    const task = model.task[slice];
    if (task >= 0) {
      const after = model.after[task].slice(0, 8).map((before) => model.taskNumber[before]);
      if (model.after[task].length > after.length) after.push("…");
      const predecessors = after.length ? `, after ${after.join(", ")}` : "";
      lines.push(`Task ${model.taskNumber[task]}${predecessors}`);
    }
    return lines.filter(Boolean);
  }

  hover(slice, event) {
    if (slice !== this.hovered) this.repaintSoon();
    this.hovered = slice;
    const tooltip = byId("tooltip");
    tooltip.hidden = slice < 0;
    if (slice < 0) return;
    tooltip.replaceChildren();
    for (const line of this.describe(slice)) addElement(tooltip, "div", line);
    const fit = (at, size, room) => (at + 14 + size < room ? at + 14 : Math.max(0, at - 14 - size));
    tooltip.style.left = `${fit(event.clientX, tooltip.offsetWidth, innerWidth - 16)}px`;
    tooltip.style.top = `${fit(event.clientY, tooltip.offsetHeight, innerHeight)}px`;
  }

  listenToPointer() {
    let dragged = null;
    this.canvas.addEventListener("pointerdown", (event) => {
      if (event.button === 0) dragged = event;
      this.hover(-1);
    });
    for (const ending of ["pointerup", "pointercancel"]) {
      window.addEventListener(ending, () => (dragged = null));
    }
    window.addEventListener("pointermove", (event) => {
      if (!dragged) {
        this.hover(event.target === this.canvas ? this.sliceAt(event) : -1, event);
        return;
      }
      this.pan(dragged.clientX - event.clientX);
      this.viewport.scrollTop += dragged.clientY - event.clientY;
      dragged = event;
    });
    this.canvas.addEventListener("pointerleave", () => this.hover(-1));
    this.canvas.addEventListener("dblclick", (event) => {
      const slice = this.sliceAt(event);
      if (slice >= 0) this.showWithMargin(this.model.begin[slice], this.model.end(slice));
    });
    const onWheel = (event) => {
      // Over the names, the wheel scrolls through the tracks.
      if (event.clientX - this.canvas.getBoundingClientRect().left < NAMES_WIDTH) return;
      event.preventDefault();
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.pan(event.deltaX * pixels);
      else this.zoom(2 ** ((-event.deltaY * pixels) / 250), this.timeAt(event));
      this.hover(-1);
    };
    this.canvas.addEventListener("wheel", onWheel, { passive: false });
  }

  listenToControls() {
    const keys = {
      "+": () => this.zoom(2),
      "=": () => this.zoom(2),
      "-": () => this.zoom(0.5),
      0: () => this.show(0, this.model.span),
      ArrowLeft: () => this.pan(-100),
      ArrowRight: () => this.pan(100),
    };
    byId("zoom-in").addEventListener("click", keys["+"]);
    byId("zoom-out").addEventListener("click", keys["-"]);
    byId("zoom-all").addEventListener("click", keys[0]);
    byId("arrows").addEventListener("change", () => this.repaintSoon());
    window.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey) keys[event.key]?.();
    });
  }

  repaintSoon() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      this.repaint();
    });
  }

  repaint() {
    const { canvas, viewport } = this;
    const fullHeight = AXIS_HEIGHT + this.model.rows.length * ROW_HEIGHT + 4;
    const limit = parseFloat(getComputedStyle(viewport).maxHeight) || Infinity;
    const height = Math.floor(Math.min(fullHeight, limit - 2));
    canvas.style.height = `${height}px`;
    byId("scroll-room").style.height = `${fullHeight - height}px`;
    const width = Math.max(NAMES_WIDTH + 1, viewport.clientWidth);
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    const view = { begin: this.begin, end: this.end, width, height, scroll: viewport.scrollTop };
    new Painter(context, this.model, view).paint({
      highlighted: this.highlighted,
      hovered: this.hovered,
      showsArrows: byId("arrows").checked,
    });
  }
}
