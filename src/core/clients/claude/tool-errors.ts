import { asArray, asObject, asString, type JsonObject } from '../../util/json';
import { getContentText } from '../shared/message-content';

/** Returns the output of each failed tool call in `record`, by call id. */
export function extractToolErrors(record: JsonObject): [id: string, output: string][] {
  if (record.type !== 'user') return [];
  return asArray(asObject(record.message).content)
    .map(asObject)
    .filter((block) => block.type === 'tool_result' && block.is_error === true)
    .map((block) => [asString(block.tool_use_id) ?? '', getContentText(block.content)]);
}
