/** Lists the offsets at which `token` occurs in `text` and is not part of a longer path or name. */
export function findTokenOffsets(text: string, token: string): number[] {
  const offsets: number[] = [];
  for (let offset = text.indexOf(token); token !== '' && offset >= 0; offset = text.indexOf(token, offset + 1)) {
    const end = offset + token.length;
    if (!/[\w./-]/.test(text[offset - 1] ?? '') && !/^([\w/-]|\.\w)/.test(text.slice(end, end + 2)))
      offsets.push(offset);
  }
  return offsets;
}

/** Returns the offset of a finding's `target` in its line, or -1. A link's destination takes precedence over its label. */
export function findTargetOffset(lineText: string, target: string): number {
  const offsets = findTokenOffsets(lineText, target);
  return offsets.find((offset) => lineText.endsWith('](', offset)) ?? offsets[0] ?? lineText.lastIndexOf(target);
}
