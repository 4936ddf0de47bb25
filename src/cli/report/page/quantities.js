// Quantities as the command prints them: three digits and a unit.
"use strict";

const MINUTE_NS = 60e9;
const HOUR_NS = 60 * MINUTE_NS;

/** @param {number} amount @param {number} step @param {string[]} units */
function inUnits(amount, step, units) {
    let unit = 0;
    for (; Math.abs(amount) >= 999.5 && unit < units.length - 1; unit++)
        amount /= step;
    const size = Math.abs(amount);
    return `${Number(amount.toFixed(size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2))} ${units[unit]}`;
}

/** @param {number} bytes */
function formatSize(bytes) {
    return inUnits(bytes, 1024, ["B", "KB", "MB", "GB", "TB", "PB"]);
}

/** @param {number} bytes */
function formatGrowth(bytes) {
    return bytes === 0 ? "0" : (bytes > 0 ? "+" : "−") + formatSize(Math.abs(bytes));
}

/** @param {number} ns */
function formatTime(ns) {
    if (ns >= MINUTE_NS)
        return ns < HOUR_NS ? inUnits(ns / MINUTE_NS, 1, ["min"]) : inUnits(ns / HOUR_NS, 1, ["h"]);
    return ns === 0 ? "0" : inUnits(ns, 1000, ["ns", "µs", "ms", "s"]);
}

/** @param {number} count */
function formatCount(count) {
    return count.toLocaleString("en-US");
}

/** @param {number} share */
function formatShare(share) {
    return `${(100 * (share || 0)).toFixed(1)}%`;
}

/** @param {number[]} numbers */
function sum(numbers) {
    return numbers.reduce((total, each) => total + each, 0);
}
