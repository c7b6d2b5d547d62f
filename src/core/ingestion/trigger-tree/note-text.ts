export const MAX_NOTE_LENGTH = 300;

/** Returns why `text` cannot be a timeline note; undefined if it can. */
export function validateNoteText(text: string): string | undefined {
  const characterCount = [...text.trim()].length;
  if (characterCount === 0) return 'The note text is empty.';
  if (characterCount <= MAX_NOTE_LENGTH) return undefined;
  return `The note has ${characterCount} characters; the maximum is ${MAX_NOTE_LENGTH}.`;
}
