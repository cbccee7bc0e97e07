// Lines over time, drawn as SVG at the size that they are shown. A null value is a gap.

import { h, render } from '../dom.js';
import { clock, compact, duration, rate } from '../words.js';

const MARGIN = { top: 10, right: 14, bottom: 24, left: 58 };
const MINUTE = 60000;
/** The axis grows to the hour as the history does, so that a new node's plots are not slivers. */
const SPANS = [[5, 1], [10, 2], [15, 3], [30, 5], [60, 10]].map(([span, step]) => ({ span: span * MINUTE, step: step * MINUTE }));
const DECIMAL_STEPS = Array.from({ length: 18 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** (power - 1))).flat();
const TIME_STEPS = [0.25, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 43200,
  ...DECIMAL_STEPS.filter((days) => days >= 1).map((days) => days * 86400)];

export const SECONDS = { steps: TIME_STEPS, tick: duration, value: duration };
export const RATE = { steps: DECIMAL_STEPS, tick: compact, value: (value) => (value === null ? rate(value) : `${rate(value)}/s`) };

/** Each line is [label, field]. The history has the field's past, and `latest` its value now. */
export function plot(label, unit, history, latest, lines) {
  const series = lines.map(([name, field]) => ({ name, values: [...history[field], latest[field]] }));
  return h('weir-plot', { role: 'group', 'aria-label': label, tabindex: 0, model: { unit, full: history.full, times: [...history.times, history.now], series } });
}

/** Its top is at least `least`, so that noise stays flat. */
export function sparkline(values, tone = 'info', least = 1) {
  const most = Math.max(...values, least);
  const points = values.map((value, index) => (value === null ? null : [2 + (92 * index) / Math.max(1, values.length - 1), 21 - (18 * value) / most]));
  return h(`svg.sparkline.${tone}`, { width: 96, height: 24, 'aria-hidden': 'true' }, h('path.area', { d: area(points, 22) }), h('path.line', { d: line(points) }));
}

function runs(points) {
  const found = [[]];
  points.forEach((point) => (point ? found.at(-1).push(point.map((coordinate) => coordinate.toFixed(1))) : found.push([])));
  return found.filter((run) => run.length);
}

// The last step, of no length, makes a dot of a lone point.
const line = (points) => runs(points).map((run) => `M${run.join('L')}h0`).join('');

const area = (points, floor) => runs(points).map((run) => `M${run[0][0]},${floor}L${run.join('L')}V${floor}Z`).join('');

class Plot extends HTMLElement {
  #model;
  #pointedTime = null;
  #resizes = new ResizeObserver(() => this.#draw());
  #xOf = () => 0;

  constructor() {
    super();
    this.addEventListener('pointermove', (event) => {
      const x = event.clientX - this.getBoundingClientRect().left;
      const distance = (time) => Math.abs(this.#xOf(time) - x);
      this.#point(this.#model.times.reduce((best, time) => (distance(time) < distance(best) ? time : best)));
    });
    this.addEventListener('keydown', (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (step) this.#point(this.#model.times[Math.max(0, this.#pointedIndex() + step)] ?? null);
    });
    for (const leaving of ['pointerleave', 'blur']) this.addEventListener(leaving, () => this.#point(null));
  }

  set model(model) {
    this.#model = model;
    this.#draw();
  }

  connectedCallback() {
    this.#resizes.observe(this);
  }

  disconnectedCallback() {
    this.#resizes.disconnect();
  }

  #point(time) {
    this.#pointedTime = time;
    this.#draw();
  }

  #pointedIndex() {
    const index = this.#model.times.indexOf(this.#pointedTime);
    return index < 0 ? this.#model.times.length - 1 : index;
  }

  #draw() {
    if (!this.clientWidth) return;
    const { unit, times, series, full } = this.#model;
    const [width, height] = [this.clientWidth, this.clientHeight - 28];
    const [left, right, floor] = [MARGIN.left, width - MARGIN.right, height - MARGIN.bottom];
    const now = times.at(-1);
    const { span, step } = SPANS.find((each) => each.span >= now - times[0]) ?? SPANS.at(-1);
    const most = Math.max(...series.flatMap(({ values }) => values), 0) || 1;
    const rise = unit.steps.find((each) => 4 * each >= most) ?? most / 4;
    const levels = Array.from({ length: Math.ceil(most / rise) + 1 }, (_, index) => index * rise);
    const x = (this.#xOf = (time) => right - ((now - time) / span) * (right - left));
    const y = (value) => floor - (value / levels.at(-1)) * (floor - MARGIN.top);
    const marks = Array.from({ length: span / step }, (_, index) => (Math.floor(now / step) - index) * step);
    const at = this.#pointedIndex();
    const isPast = at < times.length - 1;

    render(this,
      h('div.legend',
        series.map(({ name, values }, index) => h(`span.series-${index}`, name, h('b', unit.value(values[at])))),
        h('time', isPast ? clock(times[at]) : full ? 'The history is full, so this may have gaps' : 'Now')),
      h('svg', { width, height, 'aria-hidden': 'true' },
        levels.map((level) => [
          h('line.grid', { x1: left, x2: right, y1: y(level), y2: y(level) }),
          h('text', { x: left - 8, y: y(level) + 4, 'text-anchor': 'end' }, unit.tick(level))]),
        marks.map((time) => h('text', { x: Math.min(x(time), right - 4), y: height - 5, 'text-anchor': 'middle' }, clock(time).slice(0, 5))),
        isPast && h('line.pointer', { x1: x(times[at]), x2: x(times[at]), y1: MARGIN.top, y2: floor }),
        series.map(({ values }, index) => {
          const points = values.map((value, sample) => (value === null ? null : [x(times[sample]), y(value)]));
          return h(`g.series-${index}`,
            index === 0 && h('path.area', { d: area(points, floor) }),
            h('path.line', { d: line(points) }),
            points[at] && h('circle', { cx: points[at][0], cy: points[at][1], r: 3.5 }));
        })));
  }
}

customElements.define('weir-plot', Plot);
