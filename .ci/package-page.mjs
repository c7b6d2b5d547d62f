// Rewrites README.md and CHANGELOG.md for the pages of the Marketplace, Open VSX and npm, where a relative link is dead.
import { posix } from 'node:path';
import MarkdownIt from 'markdown-it';

const CODE_PATTERN = /^(?<fence>`{3,}|~{3,})[^]*?^\k<fence>|(?<ticks>`+)[^`][^]*?\k<ticks>/;
const TARGET_PATTERN = /\((?<target>[^\s)]+)(?<title> "[^"]*")?\)/;
const IMAGE_PATTERN = new RegExp(`${CODE_PATTERN.source}|!\\[(?<label>[^\\]]*)\\]${TARGET_PATTERN.source}`, 'gm');
/** The label may contain an image. */
const LINK_PATTERN = new RegExp(
  `${CODE_PATTERN.source}|(?<!!)\\[(?<label>(?:[^[\\]]|\\[[^\\]]*\\])*)\\]${TARGET_PATTERN.source}`,
  'gm',
);

const isRelativeTarget = (target) => !/^(#|[a-z][a-z\d+.-]*:)/i.test(target);

/**
 * Returns the repository that `env` names, or undefined. `routePrefix` precedes `blob/` and `raw/` in the URL of a
 * file, and is undefined for a host whose routes are unknown.
 */
export function findRepository({ DOGEAR_REPOSITORY_URL, GITHUB_SERVER_URL, GITHUB_REPOSITORY, GITHUB_SHA }) {
  const actionsUrl = GITHUB_SERVER_URL && GITHUB_REPOSITORY && `${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}`;
  const text = DOGEAR_REPOSITORY_URL || actionsUrl;
  if (!text) return undefined;
  const { protocol, username, password, origin, hostname, pathname } = URL.parse(text) ?? {};
  // The value is not printed, because it may contain a token.
  if (protocol !== 'https:' || username || password || pathname === '/')
    throw new Error('DOGEAR_REPOSITORY_URL must have the form https://HOST/OWNER/NAME, without credentials.');
  const url = origin + pathname.replace(/(\.git)?\/*$/, '');
  const isActionsRepository = url === actionsUrl;
  const isGitHub = isActionsRepository || hostname === 'github.com';
  const routePrefix = isGitHub ? `${url}/` : hostname === 'gitlab.com' ? `${url}/-/` : undefined;
  return { url, routePrefix, revision: (isActionsRepository && GITHUB_SHA) || 'HEAD' };
}

/**
 * Makes the relative links and images of `markdown` point at `repository`. If its routes are unknown, an image is
 * removed, and a link becomes its label followed by the path of the file in the package.
 */
export function rewritePage(markdown, repository) {
  const formatTarget = (route, target, title = '') =>
    `(${repository.routePrefix}${posix.join(route, repository.revision, target)}${title})`;
  const replaceRelative = (text, pattern, format) =>
    text.replace(pattern, (match, ...args) => {
      const groups = args.at(-1);
      return groups.target && isRelativeTarget(groups.target) ? format(groups) : match;
    });
  const withImages = replaceRelative(markdown, IMAGE_PATTERN, ({ label, target, title }) =>
    repository?.routePrefix ? `![${label}]${formatTarget('raw', target, title)}` : '',
  );
  const page = replaceRelative(withImages, LINK_PATTERN, ({ label, target, title }) => {
    if (repository?.routePrefix) return `[${label}]${formatTarget('blob', target, title)}`;
    const path = `\`${target.replace(/#.*/, '')}\``;
    return label === '' || label === path || `\`${label}\`` === path ? path : `${label} (${path})`;
  });
  const [relativeTarget] = listTargets(page).filter(isRelativeTarget);
  if (relativeTarget) throw new Error(`Cannot rewrite the link to "${relativeTarget}". Write it as [label](target).`);
  return page;
}

/** Returns the target of each link and image that `markdown` renders. */
export function listTargets(markdown) {
  const html = new MarkdownIt({ html: true }).render(markdown);
  return Array.from(html.matchAll(/<\w[^<>]*\s(?:href|src)=["']([^"']*)/g), ([, target]) => target);
}
