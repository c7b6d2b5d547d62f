import { UnknownValue, type ScriptValue } from './values';

/** The variables of a block or function. */
export class LexicalScope {
  constructor(
    private readonly parent?: LexicalScope,
    private readonly variables = new Map<string, ScriptValue>(),
  ) {}

  get(name: string): ScriptValue {
    if (this.variables.has(name)) return this.variables.get(name);
    return this.parent ? this.parent.get(name) : new UnknownValue();
  }

  declare(name: string, value: ScriptValue): void {
    this.variables.set(name, value);
  }

  assign(name: string, value: ScriptValue): void {
    if (this.variables.has(name) || !this.parent) this.declare(name, value);
    else this.parent.assign(name, value);
  }
}
