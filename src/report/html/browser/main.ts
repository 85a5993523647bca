// The page's script. The page is whole without it: this draws the charts, and sorts, filters and folds the lists.
import { addChart } from './chart.js';
import { all, element } from './dom.js';
import { addList } from './list.js';

const MOST_PRINTED_PROFILES = 5;

/** Opens the profile that a link names, even if its list is folded. */
function reveal(hash: string): void {
  const target = document.getElementById(hash.slice(1));
  if (!(target instanceof HTMLDetailsElement)) return;
  target.classList.remove('folded');
  target.open = true;
  target.scrollIntoView();
  target.querySelector('summary')?.focus({ preventScroll: true });
}

/** Where the browser keeps the clipboard closed, the command is left selected. */
function addCopying(command: HTMLElement): void {
  const code = command.querySelector('code')!;
  const button = element('button', '', 'Copy');
  const copy = async () => navigator.clipboard.writeText(code.textContent);
  button.addEventListener('click', () => {
    getSelection()?.selectAllChildren(code);
    copy().then(
      () => (button.textContent = 'Copied'),
      () => (button.textContent = 'Selected'),
    );
  });
  command.append(button);
}

all('.command').forEach(addCopying);
all('[data-list]').forEach(addList);
const charts = all('[data-chart]').map(addChart);

for (const link of all<HTMLAnchorElement>('a[href^="#crawler-"]')) {
  link.addEventListener('click', () => setTimeout(() => reveal(link.hash)));
}
addEventListener('hashchange', () => reveal(location.hash));
reveal(location.hash);

// Paper cannot be clicked, so the worst violators are printed open.
let openedForPrint: HTMLDetailsElement[] = [];
addEventListener('beforeprint', () => {
  openedForPrint = all<HTMLDetailsElement>('.profile.violator')
    .slice(0, MOST_PRINTED_PROFILES)
    .filter(({ open }) => !open);
  for (const profile of openedForPrint) profile.open = true;
  for (const chart of charts) chart.fitPaper(true);
});
addEventListener('afterprint', () => {
  for (const profile of openedForPrint) profile.open = false;
  for (const chart of charts) chart.fitPaper(false);
});
