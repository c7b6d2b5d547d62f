import type { RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { MemoryOverview } from '../../core/search/query/results';
import { formatCount } from '../../core/text/format';
import { listCompletions, type FilterCompletion } from './filters';

interface QueryInputProps {
  inputRef: RefObject<HTMLInputElement | null>;
  query: string;
  values: MemoryOverview['values'];
  onChange: (query: string) => void;
  onCompleting: (isCompleting: boolean) => void;
  onArrowDown: () => void;
  onEnter: () => void;
}

export function QueryInput({ inputRef, query, values, onChange, onCompleting, onArrowDown, onEnter }: QueryInputProps) {
  /** The caret offset after the last input; `undefined` once the completion list is dismissed. */
  const [caretOffset, setCaretOffset] = useState<number>();
  const [selectedIndex, setSelectedIndex] = useState(0);
  const completions = caretOffset === undefined ? [] : listCompletions(query.slice(0, caretOffset), values);
  const isOpen = completions.length > 0;
  useLayoutEffect(() => onCompleting(isOpen), [isOpen]);

  const acceptCompletion = ({ completedPrefix }: FilterCompletion) => {
    onChange(completedPrefix + query.slice(caretOffset).replace(/^\S*\s*/, ''));
    setCaretOffset(undefined);
  };
  const createMoveHandler = (offset: number) => () =>
    setSelectedIndex((selectedIndex + offset + completions.length) % completions.length);
  const acceptSelected = () => acceptCompletion(completions[selectedIndex] ?? completions[0]!);
  const keyHandlers: Record<string, () => void> = isOpen
    ? {
        ArrowDown: createMoveHandler(1),
        ArrowUp: createMoveHandler(-1),
        Enter: acceptSelected,
        Tab: acceptSelected,
        Escape: () => setCaretOffset(undefined),
      }
    : { ArrowDown: onArrowDown, Enter: onEnter, Escape: () => onChange('') };

  return (
    <div class="query">
      <input
        ref={inputRef}
        type="text"
        role="combobox"
        aria-label="Search memory"
        aria-autocomplete="list"
        aria-expanded={isOpen}
        aria-controls="completions"
        aria-activedescendant={isOpen ? `completion-${selectedIndex}` : undefined}
        placeholder="Search, or type: project: file: date:"
        spellcheck={false}
        value={query}
        onInput={({ currentTarget }) => {
          setCaretOffset(currentTarget.selectionStart ?? undefined);
          setSelectedIndex(0);
          onChange(currentTarget.value);
        }}
        onKeyDown={(event) => {
          // During IME composition (Chinese, Japanese), key events belong to the input method.
          const handler = event.isComposing ? undefined : keyHandlers[event.key];
          if (handler) event.preventDefault();
          handler?.();
        }}
        onBlur={() => setCaretOffset(undefined)}
      />
      <ul id="completions" role="listbox" aria-label="Filter values" hidden={!isOpen}>
        {completions.map((completion, index) => (
          <li
            id={`completion-${index}`}
            role="option"
            aria-selected={index === selectedIndex}
            onMouseDown={(event) => {
              event.preventDefault();
              acceptCompletion(completion);
            }}
          >
            <span class="label">{completion.label}</span>
            <span class="count">{formatCount(completion.count)}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
