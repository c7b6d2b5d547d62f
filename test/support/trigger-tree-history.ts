type TriggerTreeEvent = Record<string, unknown>;

/** Builds the content of a `.trigger-tree/history.jsonl`. Each event is one second later than the previous one. */
export class TriggerTreeHistoryBuilder {
  private readonly lines: string[] = [];
  private timestamp: number;
  private sessionId = 'session-0';

  constructor(start: string | number) {
    this.timestamp = new Date(start).getTime();
  }

  setTime(time: string | number): this {
    this.timestamp = new Date(time).getTime();
    return this;
  }

  setSession(id: string): this {
    this.sessionId = id;
    return this;
  }

  /** Adds a prompt, followed by a read of each of `docs`. */
  addTask(...docs: string[]): this {
    this.addEvent({ t: 'prompt' });
    for (const path of docs) this.addRead(path);
    return this;
  }

  addRead(path: string, repeatCount = 1, agent = 'main'): this {
    return this.addEvent({ t: 'read', path, agent }, repeatCount);
  }

  addSearch(path: string, repeatCount = 1): this {
    return this.addEvent({ t: 'scan', path, agent: 'main' }, repeatCount);
  }

  addEvent(event: TriggerTreeEvent, repeatCount = 1): this {
    for (let index = 0; index < repeatCount; index++, this.timestamp += 1000) {
      const ts = new Date(this.timestamp).toISOString().replace(/\.\d+/, '');
      this.lines.push(`${JSON.stringify({ ts, session: this.sessionId, client: 'claude', ...event })}\n`);
    }
    return this;
  }

  get files(): Record<string, string> {
    return { '.trigger-tree/history.jsonl': this.lines.join('') };
  }
}
