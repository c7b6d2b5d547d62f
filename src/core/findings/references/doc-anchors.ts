import GithubSlugger from 'github-slugger';
import type { Doc } from '../../docs/doc-set';
import { normalizeAnchor } from '../analysis/moved-targets';

/** The fragments that a link to a doc may have. */
export interface DocAnchors {
  /** GitHub's slug of each heading, in document order. */
  slugs: string[];
  /** `toAnchorId` of the slugs and explicit ids. */
  ids: Set<string>;
  /** `normalizeAnchor` of each of `ids`. */
  normalizedIds: Set<string>;
  /** `normalizeAnchor` of each subheading with the headings above it, which some sites use as its id. */
  nestedIds: Set<string>;
  /** Whether `slugs` may be inexact, because a heading has HTML, an image, an entity or an emoji code. */
  hasComplexHeading: boolean;
  /** Whether a site generator adds headings, by an include, a component or an API reference. */
  hasGeneratedContent: boolean;
}

const EXPLICIT_ID_PATTERN =
  /\b(?:id|name)\s*=\s*["']?([^\s"'>]+)|\{(?::|\/\*)? ?#([^\s}]+)|\[#([\w-]+)\]|^\(([\w-]+)\)=/gm;
const GENERATED_CONTENT_PATTERN =
  /^\s*(?::::? ?[\w]+\.[\w.]+|::: [\w-]+\s*\n {2,}:?\w+:|-+8<-+|\{%|\{\{[<%# ]|\{!|<!-- ?@include|```\{(?:include|eval-rst)|<[A-Z]\w*[^>]*\/>|<(?:include|Step|Accordion|Tab|Update|ParamField|ResponseField)\b|import .*\.mdx?['"])/m;

/** Ignores case, and the invisible variation selector that an emoji leaves in a slug. */
export const toAnchorId = (text: string): string => text.toLowerCase().replaceAll('\ufe0f', '');

const anchorsByVersion = new WeakMap<object, DocAnchors>();

export function getDocAnchors(doc: Doc): DocAnchors {
  if (!anchorsByVersion.has(doc.contentKey)) anchorsByVersion.set(doc.contentKey, computeDocAnchors(doc));
  return anchorsByVersion.get(doc.contentKey)!;
}

function listNestedHeadings({ headings }: Doc): string[] {
  const texts: string[] = [];
  return headings.flatMap(({ text, level }) => {
    texts.length = level;
    texts.push(text);
    return level > 2 && texts[2] ? texts.slice(2).join('') : [];
  });
}

function computeDocAnchors(doc: Doc): DocAnchors {
  const text = doc.readText();
  const lines = text.split(/\r\n?|\n/);
  const slugger = new GithubSlugger();
  const slugs = doc.headings.map((heading) => slugger.slug(heading.text));
  const htmlHeadings = Array.from(text.matchAll(/<h[1-6]\b[^>]*>([^]{0,500}?)<\/h[1-6]>/g), ([, content]) =>
    slugger.slug(content!.replace(/<[^>]*>/g, '').trim()),
  );
  const explicitIds = Array.from(text.matchAll(EXPLICIT_ID_PATTERN), (match) => match.slice(1).join(''));
  const complexLines = doc.headings
    .map(({ line }) => lines[line - 1] ?? '')
    .filter((line) => /[<&{]|!\[|:\w+:|\S {2,}\S/.test(line.replace(/ & /g, ' ')));
  const literalSlugs = complexLines.flatMap((line) => [line, line.replace(/&#?\w+;|:\w+:/g, '')]);
  const ids = [...slugs, ...htmlHeadings, ...explicitIds].map(toAnchorId);
  return {
    slugs,
    ids: new Set(ids),
    normalizedIds: new Set([...ids, ...literalSlugs, doc.title].map(normalizeAnchor)),
    nestedIds: new Set(listNestedHeadings(doc).map(normalizeAnchor)),
    hasComplexHeading: complexLines.length + htmlHeadings.length > 0,
    hasGeneratedContent: GENERATED_CONTENT_PATTERN.test(text),
  };
}
