/** Assigns each distinct string a sequential id: its index in `strings`, to which new strings are appended. */
export class StringInterner {
  private ids: Map<string, number> | undefined;

  constructor(readonly strings: string[] = []) {}

  /** Returns the id of `text`, or undefined if it has not been interned. */
  findId(text: string): number | undefined {
    return (this.ids ?? this.buildIds()).get(text);
  }

  intern(text: string): number {
    let id = this.findId(text);
    if (id === undefined) this.ids!.set(text, (id = this.strings.push(text) - 1));
    return id;
  }

  /** Builds `ids` lazily, because most processes add nothing to `strings` that were loaded from a cache. */
  private buildIds(): Map<string, number> {
    return (this.ids = new Map(this.strings.map((text, id) => [text, id])));
  }
}
