import { parse, TomlError } from 'smol-toml';
import { getClientDisplayName } from '../../clients/definitions';
import type { DocSet } from '../../docs/doc-set';
import type { ClientLoading } from '../../docs/loading';
import { getBaseName } from '../../fs/paths';
import { formatAlternatives } from '../../text/format';
import { asString } from '../../util/json';
import { ManifestIndex } from '../references/manifests';
import type { DefinitionResult } from './invalid-definition';

/** Returns the subagents in TOML files that `client` skips. */
export function findSkippedTomlSubagents(client: string, { rules }: ClientLoading, docSet: DocSet): DefinitionResult[] {
  if (!rules.tomlSubagents || !docSet.resolver.directories.has(rules.tomlSubagents.directory)) return [];
  const { directory, requiredFields } = rules.tomlSubagents;
  const { readManifest } = ManifestIndex.getOrCreate(docSet);
  const settingsText = rules.settings?.projectFiles.map(readManifest).join('\n') ?? '';
  return docSet.files.flatMap((path) => {
    const text = path.startsWith(`${directory}/`) && path.endsWith('.toml') && readManifest(path);
    if (!text) return [];
    const createResult = (reason: string, line = 1) => ({
      path,
      line,
      message: `${getClientDisplayName(client)} skips the subagent ${path}, because ${reason}.`,
    });
    try {
      const fields = parse(text);
      const missingFields = requiredFields.filter((name) => !asString(fields[name])?.trim());
      if (missingFields.length === 0 || settingsText.includes(`/${getBaseName(path)}`)) return [];
      return createResult(`it has no ${formatAlternatives(missingFields)}`);
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      return createResult('it is not valid TOML', error.line);
    }
  });
}
