import { listExaminedDocs } from '../references/examined-docs';
import { findStaleCommands } from '../references/stale-commands';
import { getMentionLine } from '../references/text-blocks';
import { computeExposure } from './exposure';
import type { FindingRule } from './rule';

const TERMS_BY_MANIFEST_KIND = {
  package: { manifest: 'package.json', noun: 'script' },
  make: { manifest: 'Makefile', noun: 'target' },
  just: { manifest: 'justfile', noun: 'recipe' },
  task: { manifest: 'Taskfile', noun: 'task' },
};

/** Rule `stale-command`. There is no automatic fix, because a similar name may do something else. */
export const checkStaleCommands: FindingRule = (context) =>
  findStaleCommands(listExaminedDocs(context), context.docSet).map(({ doc, kind, name, mention, manifestPaths }) => {
    const { path } = doc;
    const { manifest, noun } = TERMS_BY_MANIFEST_KIND[kind];
    const words = mention.words.slice(0, mention.words.indexOf(name, 1) + 1);
    // The source text of `words`, which may be separated by any whitespace.
    const target = mention.text.split(/(?<=\S)(?=\s)/, words.length).join('');
    const command = words.join(' ');
    const problem = manifestPaths.length === 1 ? `${manifestPaths[0]} has no` : `no ${manifest} has the`;
    const line = getMentionLine(mention);
    const { weight, usageSuffix } = computeExposure(context, path, line);
    return {
      rule: 'stale-command',
      path,
      line,
      subject: `${mention.words[0]} ${name}`,
      target,
      message: `${path} names “${command}”, but ${problem} ${noun} ${name}${usageSuffix}.`,
      weight,
      advice: `Correct or remove “${command}” in ${path}`,
    };
  });
