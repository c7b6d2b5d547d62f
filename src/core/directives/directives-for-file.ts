import type { Directive } from '../model/directive';
import { createTargetMatcher } from './matching/path-matcher';

/** Selects the directives that an edit of `path` is subject to: those whose globs or scope contain it. */
export function selectDirectivesForFile<T extends Directive>(directives: T[], path: string): T[] {
  const concernsEdits = ({ type, scopeDirectory, scopeGlobs }: Directive) =>
    !/^(command_avoided|commit_message|skill_used|route_followed)$/.test(type) || (scopeDirectory ?? scopeGlobs);
  return directives.filter((directive) => concernsEdits(directive) && createTargetMatcher(directive)(path));
}
