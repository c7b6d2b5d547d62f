const LOCALE_DIRECTORY_PATTERN = /(?<=^|\/)[a-z]{2}([-_][A-Za-z]{2,4})?\//;
const DOCUSAURUS_I18N_PATTERN = /i18n\/[\w-]+\/docusaurus-plugin-content-docs(?:-([\w-]+))?\/(current|version-[^/]+)\//;

/**
 * Replaces the first directory that looks like a locale with `replacement`, which by default removes it. Returns
 * `undefined` if there is none.
 */
export function replaceLocaleDirectory(path: string, replacement = ''): string | undefined {
  return LOCALE_DIRECTORY_PATTERN.test(path) ? path.replace(LOCALE_DIRECTORY_PATTERN, replacement) : undefined;
}

/** Returns the path of the original of a translated Docusaurus page. */
export function getDocusaurusOriginalPath(path: string): string | undefined {
  if (!DOCUSAURUS_I18N_PATTERN.test(path)) return undefined;
  return path.replace(DOCUSAURUS_I18N_PATTERN, (_, id: string | undefined, version: string) =>
    version === 'current' ? `${id ?? 'docs'}/` : `${id ? `${id}_` : ''}versioned_docs/${version}/`,
  );
}

/** Returns the `paths` that are a translation of another file in `paths`. */
export function findTranslations(paths: ReadonlySet<string>): Set<string> {
  const isTranslation = (path: string) =>
    [getDocusaurusOriginalPath(path), replaceLocaleDirectory(path), replaceLocaleDirectory(path, 'en/')].some(
      (originalPath) => originalPath !== undefined && originalPath !== path && paths.has(originalPath),
    );
  return new Set([...paths].filter(isTranslation));
}

const LANGUAGE_SOURCE = '(?:ar|cn|de|es|fa|fr|he|hi|it|ja|jp|ko|nl|pl|pt|ru|th|tr|uk|vi|zh)(?:[-_][a-z]{2,4})?';
const LANGUAGE_FILE_PATTERN = new RegExp(
  String.raw`(^|/)((readme[-_.])?${LANGUAGE_SOURCE}\.\w+$|(i18n|locales?|translations)/${LANGUAGE_SOURCE}/)`,
  'i',
);
const LANGUAGE_MARKER_PATTERN = new RegExp(
  String.raw`[-_.]${LANGUAGE_SOURCE}(?=\.\w+$)|(?<=^|/)${LANGUAGE_SOURCE}/`,
  'i',
);

/** Whether `path` is named after a language, or is one of `pages` with a language added to its name or directory. */
export function isTranslatedDoc(path: string, pages: ReadonlyMap<string, unknown>): boolean {
  if (LANGUAGE_FILE_PATTERN.test(path) || DOCUSAURUS_I18N_PATTERN.test(path)) return true;
  return (
    LANGUAGE_MARKER_PATTERN.test(path) &&
    ['', 'en/', '.en'].some((original) => pages.has(path.replace(LANGUAGE_MARKER_PATTERN, original)))
  );
}
