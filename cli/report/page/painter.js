// Draws the timeline. The cost of a frame depends on its pixels, not on the number of slices.

const ROW_HEIGHT = 22;
const AXIS_HEIGHT = 24;
const NAMES_WIDTH = 130;
const MOST_ARROWS = 400;
const FONT = "12px system-ui, sans-serif";
const [INK, FAINT_INK, GRID, BAND] = ["#1f2933", "#616e7c", "#e9ecef", "#f3f5f7"];

const STYLES = {
  kernel: { legend: "Kernel", fill: "#3b74d9", text: "#fff" },
  to: { legend: "Copy to device", fill: "#f2a33c", text: INK },
  from: { legend: "Copy from device", fill: "#3fb58e", text: INK },
  device: { legend: "Copy or fill on device", fill: "#7cc7e8", text: INK },
  library: { legend: "Library call", fill: "#8257c9", text: "#fff" },
  foreign: { legend: "Foreign work", fill: "#c2529b", text: "#fff" },
  order: { legend: "Interop construct", fill: INK, text: "#fff" },
  enqueue: { legend: "Enqueueing", fill: "#66788a", text: "#fff" },
  blocking: { legend: "Blocking construct", fill: "#e58a7b", text: INK },
  wait: { legend: "Wait", fill: "#cfd6dd", text: INK },
  host: { legend: "Host task", fill: "#a9c15a", text: INK },
};

/** With enough digits to tell apart times that differ by `step`, or else with three. */
function timeText(nanoseconds, step) {
  const units = [[1e9, "s"], [1e6, "ms"], [1e3, "µs"]];
  const [unit, name] = units.find(([size]) => nanoseconds >= size) ?? [1, "ns"];
  const finest = Math.max(1, step ?? nanoseconds / 100);
  const decimals = Math.max(0, Math.ceil(Math.log10(unit / finest) - 1e-9));
  return nanoseconds === 0 ? "0" : `${(nanoseconds / unit).toFixed(decimals)} ${name}`;
}

/** Paints one frame of `view`: its `begin`, `end`, `width`, `height` and `scroll`. */
class Painter {
  constructor(context, model, view) {
    Object.assign(this, { context, model, view });
    this.perPixel = (view.end - view.begin) / (view.width - NAMES_WIDTH);
    this.firstRow = Math.floor(view.scroll / ROW_HEIGHT);
    this.endRow = Math.min(model.rows.length, Math.ceil((view.scroll + view.height) / ROW_HEIGHT));
  }

  x(time) {
    return NAMES_WIDTH + (time - this.view.begin) / this.perPixel;
  }

  y(row) {
    return AXIS_HEIGHT + row * ROW_HEIGHT - this.view.scroll;
  }

  paint({ highlighted, hovered, showsArrows }) {
    const { context, model, view } = this;
    context.font = FONT;
    context.textBaseline = "middle";
    context.fillStyle = "#fff";
    context.fillRect(0, 0, view.width, view.height);
    this.paintAxis();
    this.within(0, AXIS_HEIGHT, view.width, view.height, () => this.paintNames());
    this.within(NAMES_WIDTH, AXIS_HEIGHT, view.width, view.height, () => {
      // Behind the slices, so that they cross no text.
      if (showsArrows) this.paintArrows(highlighted ? 0.3 : 1);
      for (let row = this.firstRow; row < this.endRow; ++row) {
        if (!model.rows[row].lane) continue;
        this.paintLane(model.rows[row].lane, row, highlighted ? 0.18 : 1);
        if (highlighted) this.paintLane(highlighted[row], row, 1);
      }
      if (hovered >= 0) this.outline(hovered);
    });
  }

  within(x, y, width, height, draw) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(x, y, width, height);
    this.context.clip();
    draw();
    this.context.restore();
  }

  paintAxis() {
    const { context, view } = this;
    const least = Math.max(1, 110 * this.perPixel);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * [1, 2, 5, 10].find((factor) => power * factor >= least);
    for (let tick = Math.ceil(view.begin / step); tick * step <= view.end; ++tick) {
      const x = Math.round(this.x(tick * step));
      const text = timeText(tick * step, step);
      context.fillStyle = GRID;
      context.fillRect(x, 4, 1, view.height);
      context.fillStyle = FAINT_INK;
      if (x + 5 + context.measureText(text).width < view.width) {
        context.fillText(text, x + 5, AXIS_HEIGHT / 2);
      }
    }
  }

  paintNames() {
    const { context, model, view } = this;
    for (let row = this.firstRow; row < this.endRow; ++row) {
      const { heading, name } = model.rows[row];
      const y = this.y(row);
      if (heading) {
        context.fillStyle = BAND;
        context.fillRect(0, y, view.width, ROW_HEIGHT);
      }
      context.font = heading ? `600 ${FONT}` : FONT;
      context.fillStyle = heading ? INK : FAINT_INK;
      this.paintText(heading ?? name, heading ? 8 : 16, y, NAMES_WIDTH - 20);
    }
  }

  paintText(text, x, y, room) {
    const width = this.context.measureText(text).width;
    if (width > room) {
      const kept = Math.floor((text.length * room) / width) - 2;
      if (kept < 3) return;
      text = `${text.slice(0, kept)}…`;
    }
    this.context.fillText(text, x, y + ROW_HEIGHT / 2 + 0.5, room);
  }

  /** The left and right edge, kept near the canvas, which cannot place huge coordinates. */
  edges(slice) {
    const left = Math.max(NAMES_WIDTH - 2, this.x(this.model.begin[slice]));
    return [left, Math.min(this.view.width + 2, this.x(this.model.end(slice)))];
  }

  paintLane(lane, row, opacity) {
    const { context, model, view } = this;
    const y = this.y(row);
    let at = lane.firstEndingAfter(view.begin - this.perPixel);
    while (at < lane.slices.length && model.begin[lane.slices[at]] <= view.end) {
      const slice = lane.slices[at];
      const [left, right] = this.edges(slice);
      if (right - left >= 1) {
        context.globalAlpha = opacity;
        this.paintSlice(slice, left, right - left, y);
        ++at;
        continue;
      }
      // One column stands for all the slices that end in it, and is paler if they leave gaps.
      const column = Math.floor(left);
      const columnEnd = view.begin + (column + 1 - NAMES_WIDTH) * this.perPixel;
      const next = lane.firstEndingAfter(columnEnd, at + 1);
      const filled = (lane.timeBefore[next] - lane.timeBefore[at]) / this.perPixel;
      context.globalAlpha = opacity * Math.min(1, 0.45 + 0.55 * filled);
      context.fillStyle = STYLES[model.labelOf(slice).style].fill;
      context.fillRect(column, y + 2, 1, ROW_HEIGHT - 4);
      at = next;
    }
    context.globalAlpha = 1;
  }

  paintSlice(slice, left, width, y) {
    const { style, name, place } = this.model.labelOf(slice);
    this.context.fillStyle = STYLES[style].fill;
    this.context.fillRect(left, y + 2, width > 4 ? width - 1 : width, ROW_HEIGHT - 4);
    if (width < 36) return;
    this.context.fillStyle = STYLES[style].text;
    const hasRoomForPlace = place && style !== "kernel" && width > 7 * (name + place).length + 30;
    this.paintText(hasRoomForPlace ? `${name}  ·  ${place}` : name, left + 5, y, width - 10);
  }

  /** The arrows whose head is in view, unless they are too many to be told apart. */
  paintArrows(opacity) {
    const { context, model, view } = this;
    const { from, to } = model.arrows;
    const first = firstWhere(to.length, (at) => model.begin[to[at]] >= view.begin);
    const end = firstWhere(to.length, (at) => model.begin[to[at]] > view.end);
    if (end - first > MOST_ARROWS) return;
    context.strokeStyle = context.fillStyle = INK;
    context.globalAlpha = opacity * (0.8 - (0.5 * (end - first)) / MOST_ARROWS);
    for (let at = first; at < end; ++at) {
      const [tailX, headX] = [this.edges(from[at])[1], this.edges(to[at])[0]];
      const [tailY, headY] = [from[at], to[at]].map((s) => this.y(model.rowOf[s]) + ROW_HEIGHT / 2);
      if (tailY === headY && headX - tailX < 8) continue; // The queue's order shows it.
      const startX = Math.max(NAMES_WIDTH - 2, tailX);
      context.beginPath();
      context.moveTo(startX, tailY);
      context.bezierCurveTo(startX + 14, tailY, headX - 18, headY, headX - 4, headY);
      context.stroke();
      context.beginPath();
      context.moveTo(headX, headY);
      context.lineTo(headX - 6, headY - 3);
      context.lineTo(headX - 6, headY + 3);
      context.fill();
    }
    context.globalAlpha = 1;
  }

  outline(slice) {
    const [left, right] = this.edges(slice);
    this.context.strokeStyle = INK;
    this.context.lineWidth = 1.5;
    const y = this.y(this.model.rowOf[slice]);
    this.context.strokeRect(left, y + 2, right - left, ROW_HEIGHT - 4);
  }
}
