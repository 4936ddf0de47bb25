// The charts over time. They share their axis, so that they can be read one above the other.
"use strict";

const PALETTE = ["#d9503f", "#3b7dd8", "#eba834", "#3fa672", "#8e6bc9", "#35b0c2", "#d673ab", "#94794f"];
const GREY = "#9aa3b0";
// More large dots than this run together.
const CROWDED_POINTS = 200;
const MOST_TIME_TICKS = 10;
const AXIS_WIDTH_PX = 68;
// A longer name would push the others out of a narrow legend. The tables have it whole.
const LEGEND_CHARACTERS = 36;

/** @typedef {import("chart.js").ChartDataset<"line", {x: number, y: number, cause?: string}[]>} Dataset */

/** A distance between ticks that is round in powers of 1024. @param {number} bytes the largest value */
function sizeStep(bytes) {
    return 2 ** Math.ceil(Math.log2(Math.max(bytes, 8) / 6));
}

/** A distance between ticks that is round on a clock, unless tens will do. @param {number} ns the axis's length */
function timeStep(ns) {
    const steps = [0.25, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 360, 720, 1440].map((minutes) => minutes * MINUTE_NS);
    return ns < MINUTE_NS ? undefined : steps.find((step) => ns / step < MOST_TIME_TICKS - 1);
}

/**
 * @param {HTMLElement} parent
 * @param {Dataset[]} datasets
 * @param {{title: string, height: string, span: number[], largestBytes?: number, isStacked?: boolean,
 *          formatValue?: (value: number) => string}} settings
 *        Without `largestBytes` or `formatValue` the values are times.
 */
function addChart(parent, datasets, { title, height, span, largestBytes, isStacked, formatValue }) {
    const canvas = element("canvas", "");
    canvas.setAttribute("role", "img");
    canvas.ariaLabel = title;
    parent.append(element("div", `chart ${height}`, canvas));
    const style = getComputedStyle(document.body);
    const grid = { color: style.getPropertyValue("--line") };
    const format = formatValue ?? (largestBytes === undefined ? formatTime : formatSize);
    Chart.defaults.color = style.getPropertyValue("--faint");
    Chart.defaults.font.family = style.fontFamily;
    new Chart(canvas, {
        type: "line",
        data: { datasets },
        options: {
            animation: false,
            maintainAspectRatio: false,
            parsing: false,
            interaction: { mode: "nearest", axis: isStacked ? "x" : "xy", intersect: false },
            elements: { point: { radius: 0 }, line: { borderWidth: 1.5 } },
            scales: {
                x: {
                    type: "linear", min: span[0], max: span[1], grid,
                    ticks: {
                        callback: (ns) => formatTime(Number(ns)),
                        stepSize: timeStep(span[1] - span[0]),
                        maxRotation: 0, maxTicksLimit: MOST_TIME_TICKS, includeBounds: false,
                    },
                },
                y: {
                    beginAtZero: true, stacked: isStacked, grid,
                    afterFit: (axis) => { axis.width = AXIS_WIDTH_PX; },
                    ticks: {
                        callback: (value) => format(Number(value)),
                        stepSize: largestBytes && sizeStep(largestBytes),
                        precision: formatValue && 0,
                    },
                },
            },
            plugins: {
                legend: { display: format !== formatTime, position: "bottom", labels: { boxWidth: 12 } },
                tooltip: {
                    callbacks: {
                        title: ([item]) => `at ${formatTime(item.parsed.x)}`,
                        label: (item) => {
                            const { cause } = datasets[item.datasetIndex].data[item.dataIndex];
                            return `${cause ?? item.dataset.label}: ${format(item.parsed.y)}`;
                        },
                    },
                },
            },
        },
    });
}

/** @param {string} label @param {Sample[]} samples @param {string} color @returns {Dataset} */
function dataset(label, samples, color) {
    const data = samples.map(([x, y, cause]) => ({ x, y, cause }));
    return { label, data, borderColor: color, backgroundColor: color, pointRadius: data.length === 1 ? 3 : 0 };
}

/** @param {HTMLElement} parent @param {HeapHistory} history @param {number[]} span */
function addHeapChart(parent, { after, before, total }, span) {
    const largestBytes = Math.max(...[...total, ...before].map(([, bytes]) => bytes));
    addChart(parent, [
        { ...dataset("In use after a cycle", after, PALETTE[1]), fill: "origin", backgroundColor: `${PALETTE[1]}55` },
        dataset("In use before", before, PALETTE[2]),
        { ...dataset("Heap size", total, GREY), borderDash: [5, 3] },
    ], { title: "The heap over time", height: "", span, largestBytes });
}

/** @param {HTMLElement} parent @param {Sample[]} pauses @param {number[]} span */
function addPauseChart(parent, pauses, span) {
    const pointRadius = pauses.length > CROWDED_POINTS ? 1.5 : 3;
    addChart(parent, [{ ...dataset("Pause", pauses, PALETTE[4]), showLine: false, pointRadius, clip: 5 }],
        { title: "Pauses over time", height: "low", span });
}

/**
 * Leaves out the curves that have no samples, and the chart if none has.
 * @param {HTMLElement} parent @param {string} title @param {[string, Sample[]][]} curves @param {number[]} span
 * @param {(value: number) => string} [formatValue] Without it the values are sizes.
 */
function addResourceChart(parent, title, curves, span, formatValue) {
    const datasets = curves.map(([label, samples], index) => dataset(label, samples, PALETTE[index + 1]))
        .filter(({ data }) => data.length);
    if (!datasets.length)
        return;
    const largestBytes = formatValue ? undefined : Math.max(...datasets.flatMap(({ data }) => data.map(({ y }) => y)));
    parent.append(element("h3", "", title));
    addChart(parent, datasets, { title: `${title} over time`, height: "low", span, largestBytes, formatValue });
}

/** @param {HTMLElement} parent @param {Types} types @param {number[]} span */
function addTypeChart(parent, { layers, times_ns }, span) {
    const datasets = layers.map(({ name, bytes }, index) => {
        const label = name === null ? "all others"
            : name.length > LEGEND_CHARACTERS ? `${name.slice(0, LEGEND_CHARACTERS)}…` : name;
        const color = name === null ? GREY : PALETTE[index % PALETTE.length];
        const layer = dataset(label, bytes.map((y, census) => [times_ns[census], y]), color);
        return { ...layer, fill: index ? "-1" : "origin", borderWidth: 0 };
    });
    const largestBytes = Math.max(...times_ns.map((_, census) => sum(layers.map(({ bytes }) => bytes[census]))));
    addChart(parent, datasets,
        { title: "Live bytes by type over time", height: "high", span, largestBytes, isStacked: true });
}
