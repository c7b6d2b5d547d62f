import { parseDocument } from 'yaml';
import type { ClientMetadata } from '../model/instruction-rules';
import { asString } from '../util/json';
import { parseFrontMatterField, parseFrontMatterGlobs } from './front-matter';
import type { ParsedMarkdown } from './markdown';

export function parseClientMetadata(markdown: ParsedMarkdown): ClientMetadata {
  const { frontMatter, body } = markdown;
  const getStringField = (name: string) => asString(parseFrontMatterField(frontMatter, name)) || undefined;
  const getGlobs = (name: string) => parseFrontMatterGlobs(frontMatter, name);
  const measureText = (text = '') => ({ characters: text.length, bytes: Buffer.byteLength(text) });
  return {
    syntax: classifySyntax(markdown),
    name: getStringField('name'),
    textSizes: {
      description: measureText(getStringField('description')),
      whenToUse: measureText(getStringField('when_to_use')),
      firstLine: measureText(/[^\s#].*/.exec(body)?.[0]),
    },
    globs: { paths: getGlobs('paths'), globs: getGlobs('globs'), applyTo: getGlobs('applyTo') },
    alwaysApply: getStringField('alwaysApply') === 'true',
    isUserOnly: /^(true|yes|on|1)$/i.test(getStringField('disable-model-invocation') ?? ''),
    hasLicense: /^license:/m.test(frontMatter),
  };
}

function classifySyntax({ source, frontMatter }: ParsedMarkdown): ClientMetadata['syntax'] {
  if (frontMatter === '' || !source.startsWith('---')) return 'absent';
  if (isValidYaml(frontMatter)) return 'valid';
  const quotedFrontMatter = frontMatter.replace(
    /^([\w-]+:[ \t]+)([^\s"'[{|>].*)/gm,
    (field, key: string, value: string) => (/:(\s|$)/.test(value) ? key + JSON.stringify(value) : field),
  );
  // `argument-hint: [file] [line]` is the documented form, although it is not valid YAML.
  return isValidYaml(quotedFrontMatter.replace(/^argument-hint:.*/m, '')) ? 'unquoted-colon' : 'invalid';
}

function isValidYaml(text: string): boolean {
  const document = parseDocument(text, { schema: 'failsafe', uniqueKeys: false, logLevel: 'error' });
  try {
    // An unquoted glob that starts with `*` is an alias, which fails only when it is resolved.
    document.toJS();
    return document.errors.length === 0;
  } catch {
    return false;
  }
}
