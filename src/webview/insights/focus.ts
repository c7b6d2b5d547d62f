/**
 * Runs `update`, which changes the DOM, and restores the focus. An element loses it when its row moves in a sorted
 * list. If the element was removed, the focus goes to its counterpart in the row that replaces it, or to its section.
 */
export function preserveFocus(update: () => void): void {
  const element = document.hasFocus() ? document.activeElement : null;
  if (!(element instanceof HTMLElement)) return update();
  const row = element.closest('li');
  const rows = [...(row?.parentElement?.children ?? [])];
  const section = element.closest('section');
  update();
  if (element.isConnected)
    return element === document.activeElement ? undefined : element.focus({ preventScroll: true });

  const rowIndex = rows.findIndex((candidate) => candidate === row);
  const nearestRow = [...rows.slice(rowIndex + 1), ...rows.slice(0, rowIndex).reverse()].find(
    ({ isConnected }) => isConnected,
  );
  const buttons = [...(nearestRow?.querySelectorAll('button') ?? [])];
  const counterpart = buttons.find(({ textContent }) => textContent === element.textContent) ?? buttons[0];
  (counterpart ?? section)?.focus({ preventScroll: true });
}
