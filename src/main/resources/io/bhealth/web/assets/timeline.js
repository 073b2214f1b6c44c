// Draws the timeline that the page carries in an attribute. Names only ever go in as text.
(() => {
  'use strict';
  const AXIS = 72;
  const MARGIN = 24;
  const MOST_SWEPT_LANES = 4;

  const root = document.getElementById('timeline');
  const timeline = JSON.parse(root.dataset.timeline);
  const colour = (name) => getComputedStyle(root).getPropertyValue('--' + name).trim();

  // Times are shifted to the page's zone and shown as UTC, so the browser's own zone plays no part.
  const seconds = (time) => Date.parse(time) / 1000 + Number(root.dataset.offset);
  const stamp = (at) => new Date(at * 1000).toISOString().slice(0, 19).replace('T', ' ');
  const step = timeline.step_seconds;
  const count = timeline.mean_load.length;
  const from = seconds(timeline.from);
  const to = from + step * count;
  const start = seconds(timeline.start);
  const end = seconds(timeline.measured_until);
  const edges = Array.from({ length: count + 1 }, (_, index) => from + index * step);

  function add(parent, tag, className, text) {
    const element = parent.appendChild(document.createElement(tag));
    element.className = className;
    element.textContent = text ?? '';
    return element;
  }

  function lane(label) {
    const row = add(root, 'div', 'lane');
    add(row, 'span', '', label);
    return add(row, 'div', 'track');
  }

  const percent = (at) => (100 * (Math.min(to, Math.max(from, at)) - from)) / (to - from);

  function bar(track, span) {
    const element = add(track, span.href ? 'a' : 'span', 'bar ' + span.className, span.text);
    element.title = `${span.text}, ${stamp(span.from)} to ${stamp(span.to)}`;
    element.style.left = percent(span.from) + '%';
    element.style.width = percent(span.to) - percent(span.from) + '%';
    if (span.href) element.href = span.href;
  }

  // Spans that overlap get lanes of their own.
  function lanes(label, spans, most) {
    const used = [];
    for (const span of spans.filter((each) => each.to >= from && each.from <= to)) {
      const isFree = (taken) => taken.spans.every((other) => other.to <= span.from || other.from >= span.to);
      let free = used.find(isFree);
      if (!free && used.length < most) {
        free = { track: lane(used.length ? '' : label), spans: [] };
        used.push(free);
      }
      if (free) {
        free.spans.push(span);
        bar(free.track, span);
      }
    }
  }

  function drawJobs() {
    const rows = document.querySelectorAll('#neighbours tr:has(td)');
    const own = { from: start, to: end, className: 'own', text: `${root.dataset.job}: this job` };
    const others = timeline.neighbours.map((job, index) => ({
      from: seconds(job.start),
      to: job.end ? seconds(job.end) : to,
      className: 'shape ' + rows[index].querySelector('.status').classList[1],
      text: `${rows[index].cells[0].textContent.trim()}: ${job.relation}, ${job.verdict}`,
      href: rows[index].querySelector('a')?.href,
    }));
    lanes('Jobs', [own, ...others], Infinity);
  }

  function drawLinkChanges() {
    const track = lane('Links');
    const describe = (link) => (link.rate_gbps ? `${link.state} ${link.rate_gbps} Gb/s` : link.state);
    for (const change of timeline.link_changes) {
      const mark = add(track, 'span', 'mark ' + (change.worse ? 'bad' : 'good'), change.worse ? '\u25BC' : '\u25B2');
      mark.style.left = percent(seconds(change.time)) + '%';
      mark.title = `${stamp(seconds(change.time))} ${change.host} ${change.port}: ${describe(change.from)} to ${describe(change.to)}`;
    }
    if (!timeline.link_changes.length) add(track, 'span', 'note', 'no change was seen');
  }

  function drawSwept() {
    const spans = timeline.swept.map((finding) => ({
      from: seconds(finding.from),
      to: seconds(finding.to),
      className: 'shape ' + (finding.severity === 'fail' ? 'bad' : 'warn'),
      text: `${finding.switch} port ${finding.switch_port}: ${finding.summary}`,
    }));
    lanes('Sweeps', spans, MOST_SWEPT_LANES);
  }

  function hatch(context, left, top, width, height) {
    context.save();
    context.beginPath();
    context.rect(left, top, width, height);
    context.clip();
    context.beginPath();
    for (let x = left - height; x < left + width; x += 8 * devicePixelRatio) {
      context.moveTo(x, top + height);
      context.lineTo(x + height, top);
    }
    context.strokeStyle = colour('line');
    context.lineWidth = devicePixelRatio;
    context.stroke();
    context.restore();
    if (width > 70 * devicePixelRatio) {
      context.fillStyle = colour('card');
      context.fillRect(left + width / 2 - 32 * devicePixelRatio, top + height / 2 - 9 * devicePixelRatio, 64 * devicePixelRatio, 18 * devicePixelRatio);
      context.fillStyle = colour('muted');
      context.textBaseline = 'middle';
      context.font = `${12 * devicePixelRatio}px system-ui, sans-serif`;
      context.textAlign = 'center';
      context.fillText('unknown', left + width / 2, top + height / 2);
    }
  }

  function backdrop(plot) {
    const { ctx: context, bbox: box } = plot;
    const x = (at) => plot.valToPos(at, 'x', true);
    const isUnknown = (index) => plot.data.slice(1).some((values) => values[2 * index] === null);
    context.save();
    context.fillStyle = colour('link');
    context.globalAlpha = 0.08;
    context.fillRect(x(start), box.top, x(end) - x(start), box.height);
    context.globalAlpha = 0.6;
    for (const edge of timeline.running ? [start] : [start, end]) {
      context.fillRect(x(edge), box.top, devicePixelRatio, box.height);
    }
    context.globalAlpha = 1;
    for (let first = 0; first < count; first++) {
      let last = first;
      while (last < count && isUnknown(last)) last++;
      if (last > first) hatch(context, x(edges[first]), box.top, x(edges[last]) - x(edges[first]), box.height);
      first = last;
    }
    context.restore();
  }

  function tick(at, apart) {
    if (to - from > 86400) return stamp(at).slice(5, 16);
    return stamp(at).slice(11, apart < 60 ? 19 : 16);
  }

  function chart(title, format, leastTop, lines) {
    const holder = add(root, 'div', 'chart');
    add(holder, 'h3', '', title);
    const axis = { stroke: () => colour('muted'), grid: { stroke: () => colour('line'), width: 1 }, ticks: { show: false } };
    const size = () => ({ width: holder.clientWidth, height: 130 });
    const shown = (plot, value, series, index) => (index === null ? '' : value === null ? 'unknown' : format(value));
    const plot = new uPlot(
      {
        ...size(),
        padding: [10, MARGIN, 0, 0],
        tzDate: (at) => uPlot.tzDate(new Date(at * 1000), 'Etc/UTC'),
        cursor: { y: false, drag: { x: false }, sync: { key: 'job' } },
        scales: { x: { range: [from, to] }, y: { range: (_, low, high) => [0, Math.max(leastTop, high * 1.15)] } },
        axes: [
          { ...axis, size: 26, space: 90, values: (_, ticks, index, space, apart) => ticks.map((at) => tick(at, apart)) },
          { ...axis, size: AXIS, space: 24, values: (_, ticks) => ticks.map(format) },
        ],
        series: [
          { label: ' ', value: (_, at) => (at === null ? '' : stamp(at)) },
          ...lines.map((line) => ({
            label: line.label,
            stroke: () => colour(line.colour),
            dash: line.dash,
            width: 2,
            points: { show: false },
            value: shown,
          })),
        ],
        legend: { markers: { stroke: (_, index) => `var(--${lines[index - 1].colour})`, dash: (_, index) => lines[index - 1].border } },
        hooks: { drawAxes: [backdrop] },
      },
      // Each step has a point at either end, so that one between two gaps is a line too.
      [edges.slice(0, -1).flatMap((at) => [at, at + step * 0.999]), ...lines.map((line) => line.values.flatMap((value) => [value, value]))],
      holder,
    );
    new ResizeObserver(() => plot.setSize(size())).observe(holder);
    // A canvas keeps the colours that it was drawn in.
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => plot.redraw(false));
  }

  const SOLID = { border: 'solid' };
  const DASHED = { border: 'dashed', dash: [8, 4] };
  const DOTTED = { border: 'dotted', dash: [2, 3] };
  const number = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
  const scaled = (values, factor) => values.map((value) => (value === null ? null : value * factor));
  const errors = [
    { label: 'physical', colour: 'bad', ...SOLID, values: timeline.errors.physical },
    { label: 'discards', colour: 'warn', ...DASHED, values: timeline.errors.discards },
    { label: 'upstream and transport', colour: 'unknown', ...DOTTED, values: timeline.errors.other },
  ];
  const rose = errors.filter((line) => line.values.some((value) => value > 0));
  const drawn = rose.length ? rose : [{ ...errors[0], label: 'errors', colour: 'muted' }];

  drawJobs();
  drawLinkChanges();
  drawSwept();
  chart('Errors a minute, counted by the hosts', number.format, 1, drawn.map((line) => ({ ...line, values: scaled(line.values, 60 / step) })));
  chart('Load, as a share of the link rate', (value) => number.format(value) + '%', 1, [
    { label: 'mean of links', colour: 'link', ...SOLID, values: scaled(timeline.mean_load, 100) },
    { label: 'busiest link', colour: 'muted', ...DOTTED, values: scaled(timeline.peak_load, 100) },
  ]);
})();
