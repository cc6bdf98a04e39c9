// Arranges the slices for drawing. Times are nanoseconds since the first slice began.

const MOST_LANES_OF_A_TRACK = 4;
const MOST_ARROWS_INTO_A_TASK = 16;

/** The first index below `count` at which `holds`, or `count`. It must hold from there on. */
function firstWhere(count, holds, low = 0) {
  let high = count;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Slices that do not overlap, in order of time, so that bisection finds those of any pixel. */
class Lane {
  constructor(model, slices) {
    this.model = model;
    this.slices = slices;
    this.timeBefore = new Float64Array(slices.length + 1);
    slices.forEach((slice, at) => {
      this.timeBefore[at + 1] = this.timeBefore[at] + model.duration[slice];
    });
  }

  firstEndingAfter(time, low = 0) {
    return firstWhere(this.slices.length, (at) => this.model.end(this.slices[at]) > time, low);
  }

  /** The slice at `time`, or else the nearest within `reach`, or -1. */
  sliceNear(time, reach) {
    const at = this.firstEndingAfter(time);
    const [before, after] = [this.slices[at - 1], this.slices[at]];
    const toBefore = before === undefined ? Infinity : time - this.model.end(before);
    const toAfter = after === undefined ? Infinity : this.model.begin[after] - time;
    if (Math.min(toBefore, toAfter) > reach) return -1;
    return toAfter <= toBefore ? after : before;
  }
}

class Model {
  constructor(data) {
    Object.assign(this, data);
    this.begin = new Float64Array(data.duration.length);
    this.span = 1;
    let time = 0;
    for (let slice = 0; slice < this.begin.length; ++slice) {
      this.begin[slice] = time += data.sincePrevious[slice];
      this.span = Math.max(this.span, this.end(slice));
    }
    this.arrangeRows();
    this.connectTasks();
  }

  end(slice) {
    return this.begin[slice] + this.duration[slice];
  }

  labelOf(slice) {
    return this.labels[this.label[slice]];
  }

  /** Makes `rows`: the host's threads, then each device's queues. Nested slices get more rows. */
  arrangeRows() {
    const lanesOfTrack = this.tracks.map(() => []);
    for (let slice = 0; slice < this.begin.length; ++slice) {
      const lanes = lanesOfTrack[this.track[slice]];
      const free = lanes.find((lane) => this.end(lane.at(-1)) <= this.begin[slice]);
      // One without length goes before the slice that it starts with, and needs no lane.
      const beginsTogether = this.begin[lanes[0]?.at(-1)] === this.begin[slice];
      if (beginsTogether && this.duration[slice] === 0) lanes[0].splice(-1, 0, slice);
      else if (free) free.push(slice);
      else if (lanes.length < MOST_LANES_OF_A_TRACK) lanes.push([slice]);
    }
    const tracks = this.tracks
      .map((track, at) => ({ ...track, lanes: lanesOfTrack[at] }))
      .filter((track) => track.lanes.length > 0)
      .sort((a, b) => (a.device ?? -1) - (b.device ?? -1) || a.number - b.number);

    this.rows = [];
    this.rowOf = new Int32Array(this.begin.length).fill(-1);
    tracks.forEach((track, at) => {
      const isThread = track.device === undefined;
      if (at === 0 || tracks[at - 1].device !== track.device) {
        this.rows.push({ heading: isThread ? "Host" : `Device ${track.device}` });
      }
      const name = track.name || `${isThread ? "thread" : "queue"} ${track.number}`;
      track.lanes.forEach((slices, depth) => {
        for (const slice of slices) this.rowOf[slice] = this.rows.length;
        this.rows.push({ name: depth === 0 ? name : "", lane: new Lane(this, slices) });
      });
    });
  }

  /** Makes `arrows`, from a task's last slice to its successor's first, by the time of the head. */
  connectTasks() {
    const first = new Int32Array(this.after.length).fill(-1);
    const last = first.slice();
    const heads = [];
    for (let slice = 0; slice < this.begin.length; ++slice) {
      const task = this.task[slice];
      if (task < 0 || !this.isWork(slice) || this.rowOf[slice] < 0) continue;
      if (first[task] < 0) heads.push((first[task] = slice));
      if (last[task] < 0 || this.end(slice) >= this.end(last[task])) last[task] = slice;
    }
    this.arrows = { from: [], to: [] };
    for (const head of heads) {
      for (const before of this.after[this.task[head]].slice(-MOST_ARROWS_INTO_A_TASK)) {
        if (last[before] < 0) continue;
        this.arrows.from.push(last[before]);
        this.arrows.to.push(head);
      }
    }
  }

  isWork(slice) {
    const isOnQueue = this.tracks[this.track[slice]].device !== undefined;
    return isOnQueue || this.labelOf(slice).style === "host";
  }

  workOfTasks(tasks) {
    const chosen = new Uint8Array(this.after.length);
    for (const task of tasks) chosen[task] = 1;
    const slices = [];
    for (let slice = 0; slice < this.begin.length; ++slice) {
      if (chosen[this.task[slice]] && this.isWork(slice)) slices.push(slice);
    }
    return slices;
  }

  /** For each row, a lane with only these slices. */
  lanesWith(slices) {
    const chosen = new Uint8Array(this.begin.length);
    for (const slice of slices) chosen[slice] = 1;
    const isChosen = (slice) => chosen[slice];
    return this.rows.map(({ lane }) => lane && new Lane(this, lane.slices.filter(isChosen)));
  }
}
