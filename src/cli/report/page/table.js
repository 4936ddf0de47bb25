// A table that sorts by any column, and shows its first rows until asked for more.
"use strict";

// As many as are taken in at a glance, and as many more as a browser lays out without a wait.
const FIRST_ROWS = 12;
const MORE_ROWS = 500;

/**
 * @template Row
 * @param {Row[]} rows
 * @param {Column<Row>[]} columns
 * @param {number} sortedBy the index of a column
 * @param {number} limit how many rows are shown at first
 */
function table(rows, columns, sortedBy, limit = FIRST_ROWS) {
    let isDescending = Boolean(columns[sortedBy].format);
    const body = element("tbody", "");
    const heads = columns.map((column, index) => element("th", column.format ? "number" : "",
        button(column.title, () => {
            isDescending = index === sortedBy ? !isDescending : Boolean(column.format);
            sortedBy = index;
            fill();
        })));
    const filter = Object.assign(element("input", ""), { type: "search", placeholder: "Filter", ariaLabel: "Filter" });
    filter.addEventListener("input", fill);
    const more = button("", () => {
        limit += MORE_ROWS;
        fill();
    });

    /** @param {Row} row */
    function matches(row) {
        const wanted = filter.value.toLowerCase();
        return !wanted ||
            columns.some(({ value, format }) => !format && String(value(row)).toLowerCase().includes(wanted));
    }

    /** @param {Row} first @param {Row} second */
    function compare(first, second) {
        const { value, format } = columns[sortedBy];
        const order = format ? Number(value(first)) - Number(value(second))
            : String(value(first)).localeCompare(String(value(second)));
        return isDescending ? -order : order;
    }

    /** @param {Row} row */
    function line(row) {
        return element("tr", "", ...columns.map(({ value, format }) =>
            format ? element("td", "number", format(Number(value(row)))) : element("td", "", String(value(row)))));
    }

    function fill() {
        const chosen = rows.filter(matches).sort(compare);
        body.replaceChildren(...chosen.slice(0, limit).map(line));
        heads.forEach((head, index) => {
            head.ariaSort = index !== sortedBy ? null : isDescending ? "descending" : "ascending";
        });
        more.hidden = chosen.length <= limit;
        more.textContent = `Show more (${formatCount(chosen.length - limit)} left)`;
    }

    fill();
    filter.hidden = columns.every(({ format }) => format);
    const controls = element("div", "controls", filter, more);
    controls.hidden = rows.length <= limit;
    const head = element("thead", "", element("tr", "", ...heads));
    return element("div", "", element("div", "scroller", element("table", "", head, body)), controls);
}
