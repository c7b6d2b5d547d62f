import { emitKeypressEvents, type Key } from 'node:readline';
import ansiEscapes from 'ansi-escapes';

const EXIT_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGQUIT'] as const;
const DISABLE_AUTOWRAP = '\x1b[?7l';
const ENABLE_AUTOWRAP = '\x1b[?7h';

export interface ScreenListeners {
  onKey: (name: string) => void;
  onResize: () => void;
  /** Called on Ctrl+C, on a termination signal and at the end of stdin. */
  onInterrupt: () => void;
}

export interface Screen {
  draw: (lines: string[]) => void;
  close: () => void;
}

/** Switches to the alternate screen and raw input, until `close` is called or the process exits. */
export function openScreen({ onKey, onResize, onInterrupt }: ScreenListeners): Screen {
  const { stdin, stdout } = process;
  let drawnLines: string[] = [];
  const handleKeypress = (_text: unknown, { name = '', ctrl }: Key) => {
    if (!ctrl) onKey(name);
    else if (name === 'c') onInterrupt();
  };
  const handleResize = () => {
    drawnLines = [];
    onResize();
  };
  const draw = (lines: string[]) => {
    const updates = lines.map((line, index) =>
      line === drawnLines[index] ? '' : ansiEscapes.cursorTo(0, index) + ansiEscapes.eraseLine + line,
    );
    drawnLines = lines;
    if (updates.some(Boolean)) stdout.write(updates.join(''));
  };
  const close = () => {
    process.off('exit', close);
    for (const signal of EXIT_SIGNALS) process.off(signal, onInterrupt);
    stdout
      .off('resize', handleResize)
      .write(ENABLE_AUTOWRAP + ansiEscapes.cursorShow + ansiEscapes.exitAlternativeScreen);
    stdin.off('keypress', handleKeypress).setRawMode(false).pause();
  };

  process.on('exit', close);
  for (const signal of EXIT_SIGNALS) process.on(signal, onInterrupt);
  // Never removed: both the shell and the kernel send SIGHUP, and the second would abort the shutdown.
  process.on('SIGHUP', onInterrupt);
  emitKeypressEvents(stdin);
  // After a hangup, reads and `setRawMode` fail with EIO.
  stdin.setRawMode(true).on('keypress', handleKeypress).on('end', onInterrupt).on('error', onInterrupt);
  stdout
    .on('resize', handleResize)
    .write(ansiEscapes.enterAlternativeScreen + ansiEscapes.cursorHide + DISABLE_AUTOWRAP);
  return { draw, close };
}
