// The sections of the page, in their order.
"use strict";

// Each takes three lines.
const FIRST_RETAINERS = 4;
const MILLION = 1e6;

/** @param {Summary} summary */
function showTitle({ process, start_time, duration_ns }) {
    document.title = `${process.program ?? "A recording"}: lucidgc report`;
    document.querySelector("h1")?.replaceChildren(`Memory of ${process.program ?? "a program"}`);
    document.querySelector("#subtitle")?.append(process.pid === null ? "Recorded" : `Process ${process.pid}, recorded`,
        ` for ${formatTime(duration_ns)} from ${start_time.slice(0, 19).replace("T", " ")} UTC`);
}

/** @param {Report} report */
function showFindings({ findings, summary }) {
    const section = addSection("findings", "Findings");
    for (const { kind, sentences } of findings)
        section.append(element("div", `finding ${kind}`, ...sentences.map((parts) =>
            element("p", "", ...parts.map((part, index) => index % 2 ? element("code", "", part) : part)))));
    /** @type {[string, number | null, (value: number) => string][]} */
    const figures = [
        ["Live at the end", summary.live.last_bytes, formatSize],
        ["Largest heap", summary.heap.peak_total_bytes, formatSize],
        ["Allocated", summary.allocation.bytes, formatSize],
        ["Cycles", summary.cycles, formatCount],
        ["Longest pause", summary.pauses.max_ns, formatTime],
        ["Time in pauses", summary.throughput, (share) => formatShare(1 - share)],
    ];
    section.append(element("dl", "figures", ...figures.flatMap(([title, value, format]) =>
        value === null ? [] : [element("div", "", element("dt", "", title), element("dd", "", format(value)))])));
}

/** @param {Report} report @param {number[]} span */
function showHeap({ history, summary }, span) {
    const section = addSection("heap", "Heap and pauses");
    if (!summary.cycles) {
        section.append(note("The recording has no collection."));
        return;
    }
    if (history.after.length)
        addHeapChart(section, history, span);
    const { count, p50_ns, p99_ns, max_ns } = summary.pauses;
    if (p50_ns !== null && p99_ns !== null && max_ns !== null) {
        section.append(element("h3", "", "Pauses"),
            note(`${formatCount(count)} in all. The median is ${formatTime(p50_ns)}, ` +
                `the 99th percentile ${formatTime(p99_ns)}, and the longest ${formatTime(max_ns)}.`));
        addPauseChart(section, history.pauses, span);
    }
    if (history.is_thinned)
        section.append(note("There are more cycles than fit. Each point is the extreme of its stretch of time: " +
            "the longest pause, the most in use before a cycle, and the least after."));
    section.append(table(summary.causes, [
        { title: "Cause", value: (row) => row.name ?? "unknown" },
        { title: "Cycles", value: (row) => row.count, format: formatCount },
        { title: "Paused", value: (row) => row.total_ns, format: formatTime },
        { title: "Longest", value: (row) => row.longest_ns, format: formatTime },
    ], 2));
}

/** @param {Resources} resources @param {number[]} span */
function showResources(resources, span) {
    if (!Object.values(resources).some((samples) => samples.length))
        return;
    const section = addSection("resources", "Resources");
    addResourceChart(section, "Processors", [["The process's share of all", resources.process_cpu],
        ["The machine's load", resources.machine_cpu], ["Time at safepoints", resources.safepoints]],
    span, (millionths) => formatShare(millionths / MILLION));
    addResourceChart(section, "Memory", [["Resident", resources.resident], ["Heap in use", resources.heap]], span);
    addResourceChart(section, "Metaspace", [["In use", resources.metaspace]], span);
    addResourceChart(section, "Threads", [["All", resources.threads], ["Java's", resources.java_threads]],
        span, formatCount);
    if (resources.contention.some(([, count]) => count > 0))
        addResourceChart(section, "Contention", [["Contended monitor entries", resources.contention]],
            span, formatCount);
}

/** @param {TypeRow} row */
function describeType({ name, loaders }) {
    return loaders && loaders > 1 ? `${name} (${formatCount(loaders)} loaders)` : name;
}

/** @param {Types} types @param {number[]} span */
function showTypes(types, span) {
    const section = addSection("types", "Types");
    if (!types.censuses) {
        section.append(note("The recording has no census."));
        return;
    }
    const hasHistory = types.censuses > 1;
    section.append(note(hasHistory
        ? `Live bytes in ${formatCount(types.censuses)} censuses. The table shows the last. ${types.growth_explanation}`
        : "Live objects in the recording's only census."));
    if (hasHistory)
        addTypeChart(section, types, span);
    if (types.circumstances.length)
        section.append(note(`The last census: ${types.circumstances.join(" ")}`));
    const totalBytes = sum(types.rows.map((row) => row.bytes));
    section.append(table(types.rows, [
        { title: "Type", value: describeType },
        { title: "Size", value: (row) => row.bytes, format: formatSize },
        { title: "Growth", value: (row) => row.growth_bytes, format: formatGrowth },
        { title: "Objects", value: (row) => row.objects, format: formatCount },
        { title: "Share", value: (row) => row.bytes / totalBytes, format: formatShare },
    ], hasHistory ? 2 : 1));
}

/** @param {Retainer} retainer */
function describePath({ steps, title, is_guess, is_shared }) {
    const remarks = [steps.length && steps[steps.length - 1] !== title ? `\nThe retainer is ${title}.` : "",
        is_guess ? "\nHangs on a conservative guess." : "", is_shared ? "\nOther roots reach it too." : ""];
    return (steps.join(" → ") || title) + remarks.join("");
}

/** @param {Retainer} retainer */
function describeHoldings({ holdings }) {
    return holdings.map(({ type, bytes }) => `${type}: ${formatSize(bytes)}`).join("\n");
}

/** @param {Retainer[]} retainers */
function showRetainers(retainers) {
    if (!retainers.length)
        return;
    addSection("retainers", "Retainers").append(
        note("What each keeps alive by itself in the dump, with the shortest path from a root."),
        table(retainers, [
            { title: "Root", value: (row) => row.root + (row.root_kind && ` (${row.root_kind})`) },
            { title: "Retains", value: (row) => row.retained_bytes, format: formatSize },
            { title: "Path", value: describePath },
            { title: "Mostly", value: describeHoldings },
        ], 1, FIRST_RETAINERS));
}

/** @param {Holding} holding */
function describeHolders({ path }) {
    return path.map(({ holder, kind }) => holder === null ? "a thread's stack or native code"
        : kind === "static" ? `a static field of ${holder}`
            : kind === "chain" ? `a chain from ${holder}` : holder).join(" ← ");
}

/** @param {Holding[]} holders */
function showHolders(holders) {
    if (!holders.length)
        return;
    addSection("holders", "Holders").append(
        note("Traced from samples of the largest and the fastest-growing classes, up to what keeps them alive."),
        table(holders, [
            { title: "Type", value: (row) => row.type },
            { title: "Held by", value: describeHolders },
            { title: "Samples", value: (row) => row.path[row.path.length - 1].share, format: formatShare },
        ], 2));
}

/** @param {Report} report */
function showReferences({ references, types, summary }) {
    const section = addSection("references", "References between types");
    if (types.are_references_estimated)
        section.append(note("Estimated from samples."));
    section.append(!references.length
        ? note(summary.jvm ? "None were counted. The agent counts them in each census with --census-references."
            : "None were counted. lucidgc counts them with --report, --dump or --census-references.")
        : table(references, [
            { title: "From", value: (row) => row.from },
            { title: "To", value: (row) => row.to },
            { title: "References", value: (row) => row.count, format: formatCount },
        ], 2));
}

/** @param {Sites} sites */
function showSites(sites) {
    const section = addSection("sites", "Allocation sites");
    const trees = [
        { title: sites.is_live_scaled ? "Live" : "Live samples", root: flameTree(sites, "live_bytes") },
        { title: "Allocated", root: flameTree(sites, "allocated_bytes") },
    ].filter(({ root }) => root.bytes > 0);
    if (!trees.length) {
        section.append(note("The recording has no samples of allocations."));
        return;
    }
    const holder = element("div", "");
    const choices = trees.map(({ title, root }) => button(`${title}: ${formatSize(root.bytes)}`, () => {
        choices.forEach((choice, index) => { choice.ariaPressed = String(trees[index].root === root); });
        holder.replaceChildren(flameGraph(root));
    }));
    choices[0].click();
    section.append(
        note("Estimated from samples. Callers are above the functions they call, and a box is as wide as its bytes."),
        element("div", "controls", ...choices), holder);
}

/** @param {SizeRow[]} rows @param {string} counted @param {number} sortedBy */
function sizeTable(rows, counted, sortedBy) {
    return !rows.length ? note("The recording has none.") : table(rows, [
        { title: "Size from", value: (row) => row.size_bytes, format: formatSize },
        { title: counted, value: (row) => row.count, format: formatCount },
        { title: "Together", value: (row) => row.bytes, format: formatSize },
    ], sortedBy);
}

/** @param {Sizes} sizes */
function showSizes({ allocated, free, estimate }) {
    const section = addSection("sizes", "Large allocations and fragmentation");
    if (!allocated.length && !free.length && !estimate) {
        section.append(note("The recording has no allocation statistics."));
        return;
    }
    const [large, pieces] = addColumns(section, "Large allocations", "Free memory");
    large.append(
        note("The leading sizes from 512 bytes. Without --allocation-statistics, only a part of the run is counted."),
        sizeTable(allocated, "Objects", 2));
    pieces.append(note("The pieces when they were last counted." + (!estimate?.free_bytes ? ""
        : ` Of ${formatSize(estimate.free_bytes)} free, an estimated ${formatSize(estimate.unusable_bytes)} ` +
          `(${formatShare(estimate.unusable_bytes / estimate.free_bytes)}) does not suit the sizes being allocated.`)),
        sizeTable(free, "Pieces", 2));
}

/** @param {Report} report */
function showConfiguration({ summary, configuration }) {
    const ofProcess = ["runtime", "version", "door", "policy"].flatMap((key) => summary.process[key] === null ? []
        : [{ name: key[0].toUpperCase() + key.slice(1), value: String(summary.process[key]) }]);
    const { jvm } = summary;
    const ofJvm = !jvm ? [] : [
        { name: "JVM", value: [jvm.name, jvm.version].filter(Boolean).join(" ") },
        { name: "Census method", value: [jvm.census_method, jvm.census_method_reason].filter(Boolean).join(": ") },
    ].filter(({ value }) => value);
    addSection("configuration", "Configuration").append(element("dl", "settings",
        ...[...ofProcess, ...ofJvm, ...configuration].map(({ name, value }) =>
            element("div", "", element("dt", "", name), element("dd", "", value)))));
}

/** The times that the charts cover. @param {Report} report */
function spanOf({ history, types, resources }) {
    const samples = [...history.before, ...history.after, ...history.pauses, ...resources.resident];
    const times = [...types.times_ns, ...samples.map(([time]) => time)];
    const [first, last] = [Math.min(...times), Math.max(...times)];
    // A file that has lost its older half would otherwise be drawn in a corner.
    return [first > last / 4 && first < last ? first : 0, last];
}

document.addEventListener("DOMContentLoaded", () => {
    /** @type {Report} */
    const report = JSON.parse(document.querySelector("#data")?.textContent ?? "");
    const span = spanOf(report);
    showTitle(report.summary);
    showFindings(report);
    showHeap(report, span);
    showTypes(report.types, span);
    showRetainers(report.retainers);
    showHolders(report.holders);
    showReferences(report);
    showSites(report.sites);
    showResources(report.resources, span);
    if (!report.summary.jvm)
        showSizes(report.sizes);
    showConfiguration(report);
});
