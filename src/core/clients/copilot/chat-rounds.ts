import { asArray, asObject, asString, parseJson, type JsonObject } from '../../util/json';

/**
 * The calls as the model made them, with their arguments and results. Copilot Chat stores them only when a request
 * ends, and without the calls of subagents, so they only add detail to the parts of a response.
 */
export class ToolCallRounds {
  /** Whether the conversation was compacted during the request. */
  readonly hasSummary: boolean;
  private readonly calls: JsonObject[];
  private readonly results: JsonObject;

  constructor({ toolCallRounds, toolCallResults, summary, summaries }: JsonObject) {
    const rounds = asArray(toolCallRounds).map(asObject);
    this.hasSummary = !!summary || asArray(summaries).length > 0 || rounds.some((round) => round.summary);
    this.calls = rounds.flatMap(({ toolCalls }) => asArray(toolCalls).map(asObject));
    this.results = asObject(toolCallResults);
  }

  /**
   * Removes and returns the call of the tool `name` that has the id `partId`. Before Copilot Chat 0.45 the ids differ,
   * and the first call whose arguments satisfy `isMatch` is used instead.
   */
  takeCall(
    partId: unknown,
    name: string,
    isMatch: (input: JsonObject) => boolean,
  ): { input: JsonObject; output: string } | undefined {
    const parseInput = (call: JsonObject) => asObject(parseJson(asString(call.arguments) ?? ''));
    let index = this.calls.findIndex(({ id }) => asString(id)?.split('__vscode-')[0] === partId);
    if (index < 0) index = this.calls.findIndex((call) => call.name === name && isMatch(parseInput(call)));
    const [call] = index < 0 ? [] : this.calls.splice(index, 1);
    return call && { input: parseInput(call), output: getResultText(this.results[asString(call.id) ?? '']) };
  }
}

/** A result is a list of strings and of trees whose leaves have text. */
function getResultText(result: unknown): string {
  let text = '';
  const pendingNodes = asArray(asObject(result).content)
    .map((item) => asObject(item).value)
    .reverse();
  while (pendingNodes.length > 0) {
    const value = pendingNodes.pop();
    const { node, children, text: nodeText } = asObject(value);
    text += asString(nodeText ?? value) ?? '';
    if (node) pendingNodes.push(node);
    for (const child of asArray(children).toReversed()) pendingNodes.push(child);
  }
  return text;
}
