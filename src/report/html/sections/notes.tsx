// What a reader should know before acting on the result.
import { List, More } from '../parts/text.js';
import type { Section, View } from '../view.js';

const MOST_NOTES = 30;

export function notesSection({ result: { notes } }: View): Section | null {
  if (notes.length === 0) return null;
  return {
    id: 'notes',
    tab: 'Notes',
    title: 'Before you act',
    content: (
      <div class="card">
        <List kind="notes" items={notes.slice(0, MOST_NOTES)} />
        <More count={notes.length - MOST_NOTES} noun="note" />
      </div>
    ),
  };
}
