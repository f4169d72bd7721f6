// Sorts and filters each table of cards, and shows the history of the card that is picked.
const collator = new Intl.Collator(undefined, {numeric: true});

function makeButton(cell, onClick) {
    const button = document.createElement("button");
    button.append(...cell.childNodes);
    button.addEventListener("click", onClick);
    cell.append(button);
}

// Empty cells come last in either direction.
function compareCells(a, b, sign) {
    if (!a.textContent || !b.textContent)
        return Number(!a.textContent) - Number(!b.textContent);
    if (a.dataset.number && b.dataset.number)
        return sign * (a.dataset.number - b.dataset.number);
    return sign * collator.compare(a.textContent, b.textContent);
}

function sortBy(table, heading) {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.cells)
        other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");

    const column = heading.cellIndex;
    const rows = [...table.tBodies[0].rows];
    rows.sort((a, b) => compareCells(a.cells[column], b.cells[column], sign));
    table.tBodies[0].replaceChildren(...rows);
}

function addFilter(section, rows, withHistory) {
    const input = document.createElement("input");
    input.type = "search";
    input.placeholder = input.ariaLabel = "Filter by host, UUID, driver or outcome";
    input.addEventListener("input", () => {
        const wanted = input.value.trim().toLowerCase();
        for (const row of rows)
            row.hidden = !row.textContent.toLowerCase().includes(wanted);
    });

    const hint = document.createElement("span");
    hint.className = "quiet";
    hint.textContent = ` A heading sorts${withHistory ? ", and a host opens its card's history" : ""}.`;
    section.prepend(input, hint);
}

for (const section of document.querySelectorAll(".cards")) {
    const table = section.querySelector("table");
    const rows = [...table.tBodies[0].rows];
    const histories = [...section.querySelectorAll(".histories > details")];

    for (const heading of table.tHead.rows[0].cells)
        makeButton(heading, () => sortBy(table, heading));
    addFilter(section, rows, histories.length > 0);

    histories.forEach((history, rank) => {
        history.hidden = true;
        makeButton(rows[rank].cells[0], () => {
            for (const other of histories)
                other.hidden = other !== history;
            history.open = true;
            history.scrollIntoView({block: "nearest"});
        });
    });
}
