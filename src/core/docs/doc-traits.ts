import type { ParsedMarkdown } from './markdown';

/** What a doc's front matter and opening text say about the doc itself. */
export type DocTrait =
  | 'prompt'
  | 'generated'
  | 'obsolete'
  | 'provisional'
  | 'pointer'
  | 'content'
  | 'for-developers'
  | 'build-commands'
  | 'script-commands';

const OPENING_LENGTH = 700;
/** A doc of at most this length that links to a URL only forwards its reader. */
const MAX_POINTER_LENGTH = 500;
const SUBJECT_SOURCE = String.raw`this (\w+ )?(doc|document|file|page|guide|note|spec|plan|design)`;
const OBSOLETE_SOURCE = 'deprecated|obsolete|superseded|unmaintained|archived|historical|outdated|out of date|retired';
/** Matches the start of a line, a banner, a status field or a front matter summary. */
const LABEL_SOURCE = String.raw`^[^\w\n]*((status|state|note|warning|summary|description)[^\w\n]+)?`;

const FRONT_MATTER_PATTERNS: [DocTrait, RegExp][] = [
  ['prompt', /^(argument-hint|allowed-tools|tools|model|disable-model-invocation|subtask):/m],
  ['generated', /^generated\w*: *(?!false)/m],
  ['content', /^(slug|layout|permalink|sidebar\w*|template|draft|published|pubDate|excerpt):/m],
  ['for-developers', /^read[-_]when:/m],
];
const OPENING_PATTERNS: [DocTrait, RegExp][] = [
  ['prompt', /^(You are (an?|the|[A-Z]\w+)\b|Your (task|job|role) is)|\$ARGUMENTS\b/m],
  [
    'generated',
    new RegExp(
      String.raw`^\W*(${SUBJECT_SOURCE} (is|was) |code )?(auto(matically)?[- ]?generated|generated (by|from|with)\b)|^\W*do not edit`,
      'im',
    ),
  ],
  [
    'obsolete',
    new RegExp(
      String.raw`${LABEL_SOURCE}(${OBSOLETE_SOURCE})\b|${SUBJECT_SOURCE} (is|was|has been) (now )?(${OBSOLETE_SOURCE}|no longer|moved)`,
      'im',
    ),
  ],
  [
    'provisional',
    /^\W*(date|status\W+(draft|propos\w+|wip|in progress|complete\w*|done|implemented|resolved|shipped|planned))\W|^\W*(\w+ )?draft\b|\bthis (plan|proposal|audit|report|rfc)\b/im,
  ],
  [
    'for-developers',
    /\bfor (\w+ )?(contributors|maintainers|coding agents|people (changing|working))|\b(when|before) (adding|changing|editing|modifying)\b|\bthis (codebase|repo(sitory)?) (uses|follows)\b/i,
  ],
];

/** A command that builds, checks or tests a project, at the start of a line or of a code span. */
const BUILD_COMMAND_PATTERN =
  /(^[ \t]*(\$ )?|`)(((uv|poetry) run )?(pytest|tox|nox)|(make|just|task|mise|npm|pnpm|yarn|bun|cargo|go|dotnet|swift|mix|rake|bazel|mvn|\.\/(gradlew|mvnw))( run)? (build|check|lint|test|verify))\b/m;

/** What may be a command that runs a package script, a target or a script file. */
const SCRIPT_COMMAND_PATTERN =
  /(^[ \t]*|[`&|;($] *|=\S* )((np[mx]|pnpm|yarn|bun|make|just|task|node|tsx|ts-node|python3?|(ba|z)?sh|ruby|pytest|uv|poetry) |\.\/\S+\.\w+( |$))/m;

const PROPOSAL_HEADING_PATTERN = /^#{2,3} [\d. ]*(non-goals|test plan|open questions|proposed \w+|next steps)\s*$/gim;
const MIN_PROPOSAL_HEADING_COUNT = 2;

export function detectDocTraits({ frontMatter, body }: ParsedMarkdown): DocTrait[] {
  const text = body.trimStart();
  // A heading such as "Deprecated options" names a topic, not the status of the doc.
  const introduction = text
    .slice(0, OPENING_LENGTH)
    .replace(/^#.*/, '')
    .split(/\n#{2,} |\n```/, 1)[0]!;
  const opening = `${frontMatter.slice(0, OPENING_LENGTH)}\n${introduction}`;
  const traits = [
    ...FRONT_MATTER_PATTERNS.filter(([, pattern]) => pattern.test(frontMatter)),
    ...OPENING_PATTERNS.filter(([, pattern]) => pattern.test(opening)),
  ].map(([trait]) => trait);
  if (BUILD_COMMAND_PATTERN.test(text)) traits.push('build-commands');
  if (SCRIPT_COMMAND_PATTERN.test(text)) traits.push('script-commands');
  if ((text.match(PROPOSAL_HEADING_PATTERN)?.length ?? 0) >= MIN_PROPOSAL_HEADING_COUNT) traits.push('provisional');
  const isPointer = text.length <= MAX_POINTER_LENGTH && /\b(see|moved|refer to|found)\b.*https?:\/\//i.test(text);
  return isPointer ? [...traits, 'pointer'] : traits;
}
