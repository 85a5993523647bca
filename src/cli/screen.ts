// Draws on a terminal's alternate screen, as `top` does, and leaves the terminal as it was.
import type { Look } from '../report/text/page.js';
import { lookOfStdout } from './terminal.js';

/** The alternate screen, no cursor, and no wrapping at the margin. */
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l';
const LEAVE = '\x1b[?7h\x1b[?25h\x1b[?1049l';
const HOME = '\x1b[H';
const CLEAR_LINE = '\x1b[2K';
const CLEAR_BELOW = '\x1b[J';
/** For a terminal that does not tell its size. */
const USUAL = { columns: 80, rows: 24 };

/** Gives at most `height` lines. */
type Render = (look: Look, height: number) => string;

export class Screen {
  private render: Render | undefined;

  show(render: Render): void {
    if (!this.render) {
      process.stdout.on('resize', this.draw).write(ENTER);
      process.on('exit', this.close).on('SIGTSTP', this.suspend);
    }
    this.render = render;
    this.draw();
  }

  readonly close = (): void => {
    if (!this.render) return;
    this.render = undefined;
    process.off('exit', this.close).off('SIGTSTP', this.suspend);
    process.stdout.off('resize', this.draw).write(LEAVE);
  };

  private readonly draw = (): void => {
    const { columns, rows } = process.stdout;
    const look = lookOfStdout();
    const text = this.render!({ ...look, width: Math.min(look.width, columns || USUAL.columns) }, rows || USUAL.rows);
    const lines = text.trimEnd().split('\n');
    // Clearing from the last column would take its character away, so the screen is cleared from the line below.
    const rest = lines.length < (rows || USUAL.rows) ? `\n${CLEAR_BELOW}` : '';
    process.stdout.write(HOME + lines.map((line) => CLEAR_LINE + line).join('\n') + rest);
  };

  /** Ctrl-Z. With its listener gone the signal stops the process, and the first refresh after `fg` draws again. */
  private readonly suspend = (): void => {
    this.close();
    process.kill(process.pid, 'SIGTSTP');
  };
}
