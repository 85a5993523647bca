// A card's rows, profiles or pages: sorted, filtered, and folded to the first few.
import { all, element } from './dom.js';

const UNFOLDED = 10;

export function addList(card: HTMLElement): void {
  const selector = ':scope > .scroll tbody > tr, :scope > details, :scope > ul > li';
  const search = card.querySelector<HTMLInputElement>('.filters input');
  const choices = all<HTMLSelectElement>('.filters select', card);
  const status = card.querySelector('output');
  const unfold = element('button', 'unfold');
  let isFolded = true;

  function matches(item: HTMLElement): boolean {
    const typed = decoded(search?.value ?? '').toLowerCase();
    const text = item.querySelector('.name, code')?.textContent.toLowerCase() ?? '';
    return (
      typed.split(/\s+/).every((word) => text.includes(word)) &&
      choices.every(({ name, value }) => !value || item.dataset[name] === value)
    );
  }

  function update(): void {
    const items = all(selector, card);
    let found = 0;
    for (const item of items) {
      item.hidden = !matches(item);
      if (!item.hidden) found++;
      item.classList.toggle('folded', isFolded && found > UNFOLDED);
    }
    unfold.hidden = found <= UNFOLDED;
    unfold.textContent = isFolded ? `Show all ${found}` : 'Show fewer';
    unfold.ariaExpanded = String(!isFolded);
    card.dataset.leftOut = isFolded && found > UNFOLDED ? `and ${found - UNFOLDED} more` : '';
    if (status) status.textContent = found === 0 ? 'Nothing matches' : `${found} of ${items.length}`;
    const inForce = [...choices.map(({ value }) => value), search?.value.trim() && `“${search.value}”`].filter(Boolean);
    if (status) status.dataset.filter = inForce.length > 0 ? `Filtered by ${inForce.join(', ')}: ` : '';
  }

  unfold.addEventListener('click', () => {
    isFolded = !isFolded;
    update();
    if (isFolded) unfold.scrollIntoView({ block: 'nearest' });
  });
  card.insertBefore(unfold, card.querySelector(':scope > .step'));
  card.addEventListener('input', update);
  // After Back, the browser restores the filters later than this script runs, and fires no event for them.
  addEventListener('pageshow', () => setTimeout(update));
  for (const link of all(`a[data-verdict][href="#${card.closest('section')!.id}"]`)) {
    link.addEventListener('click', () => {
      if (search) search.value = '';
      for (const choice of choices) choice.value = link.dataset[choice.name] ?? '';
      isFolded = false;
      update();
    });
  }
  card.querySelector('.filters')?.removeAttribute('hidden');
  for (const heading of all<HTMLTableCellElement>('th[data-sortable]', card)) addSorting(heading, update);
  update();
}

/** Paths are shown decoded, but one that is pasted from an address bar is not. */
function decoded(text: string): string {
  try {
    return text.replace(/(?:%[89a-f][\da-f])+/gi, decodeURIComponent);
  } catch {
    return text;
  }
}

function addSorting(heading: HTMLTableCellElement, sorted: () => void): void {
  const table = heading.closest('table')!;
  const isNumeric = heading.classList.contains('numeric');
  const valueOf = (row: HTMLTableRowElement) => row.cells[heading.cellIndex].dataset.value ?? '';
  const button = element('button', '', ...heading.childNodes);
  heading.append(button);
  button.addEventListener('click', () => {
    const descends = heading.ariaSort ? heading.ariaSort === 'ascending' : isNumeric;
    for (const other of all('th', table)) other.ariaSort = null;
    heading.ariaSort = descends ? 'descending' : 'ascending';
    const rows = [...table.tBodies[0].rows].sort((a, b) => {
      const order = isNumeric ? Number(valueOf(a)) - Number(valueOf(b)) : valueOf(a).localeCompare(valueOf(b));
      return descends ? -order : order;
    });
    table.tBodies[0].append(...rows);
    sorted();
  });
}
