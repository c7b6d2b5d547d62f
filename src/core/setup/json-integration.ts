import type { JSONPath } from 'jsonc-parser';
import type { IntegrationStatus } from '../model/client-registration';
import { UserError } from '../util/errors';
import { asObject, parseJson, type JsonObject } from '../util/json';
import { parseJsonc } from '../util/jsonc';
import type { ConfigEditor } from './config-integration';
import { addJsonMember, removeJsonMember } from './json-members';

interface JsonIntegrationSpec {
  file: string;
  allowsComments?: boolean;
  /** Returns the JSON path at which a new entry is added. */
  getPath: (settings: JsonObject) => JSONPath;
  getDesiredValue(settings: JsonObject): unknown;
  /** `entryPath` is the JSON path of the managed entry, if it differs from the result of `getPath`. */
  inspect(settings: JsonObject): IntegrationStatus & { entryPath?: JSONPath };
}

export function createJsonEditor(spec: JsonIntegrationSpec): ConfigEditor {
  const { file, getPath } = spec;
  const parseSettings = (text = '') => asObject(parseJsonc(text, file));
  const formatEntry = (settings: JsonObject) =>
    `${getPath(settings)
      .filter((key) => key !== -1)
      .join('.')}: ${JSON.stringify(spec.getDesiredValue(settings), null, 2)}`;
  const hasEntry = (text: string | undefined) => spec.inspect(parseSettings(text)).state !== 'absent';
  // With duplicate keys, a client reads the last one but an edit finds the first.
  const createDuplicateKeyError = (settings: JsonObject) =>
    new UserError(`${file} has a duplicate key in the path "${getPath(settings).slice(0, 2).join('.')}".`);

  return {
    inspect(text) {
      const status = spec.inspect(parseSettings(text));
      const isNonStandardJson = !spec.allowsComments && text?.includes('{') && parseJson(text) === undefined;
      return isNonStandardJson ? { ...status, disabledBy: 'comments or trailing commas in its file' } : status;
    },
    add(currentText, originalState) {
      const settings = parseSettings(currentText);
      const textWithoutEntry = hasEntry(currentText) ? this.remove(currentText!, originalState).text : currentText;
      const text = addJsonMember(
        textWithoutEntry,
        getPath(settings),
        spec.getDesiredValue(settings),
        originalState,
        file,
      );
      if (!hasEntry(text)) throw createDuplicateKeyError(settings);
      return { text, entry: formatEntry(settings) };
    },
    remove(currentText, originalState) {
      const settings = parseSettings(currentText);
      const text = removeJsonMember(currentText, spec.inspect(settings).entryPath ?? getPath(settings), originalState);
      if (text === currentText) throw createDuplicateKeyError(settings);
      return { text, entry: formatEntry(settings) };
    },
  };
}
