import { basename, dirname, join } from 'node:path';
import { collectFromClients } from '../../clients/definitions';
import { listClientPaths } from '../../config/client-paths';
import type { DocSet } from '../../docs/doc-set';
import { MAX_DOC_BYTES } from '../../docs/page-store';
import { tryRealPath } from '../../fs/files';
import { isContainedPath, resolveRelativeRealPath } from '../../fs/path-containment';
import type { Project } from '../../model/project';
import type { EntryOwner } from '../../search/entries/entry';
import type { SourceContext, SourceFile, SourceListing } from '../../search/entries/source';
import { listMarkdownFiles, SKILL_FILE_NAME } from './walk';

const ENTRY_TYPE_BY_KIND = { rules: 'rule', skills: 'skill', docs: 'doc' } as const;
type GuidanceKind = keyof typeof ENTRY_TYPE_BY_KIND;

const PROJECT_GUIDANCE_DIRECTORIES = [
  ...collectFromClients(({ memory }) => memory?.projectRuleDirectories).map((path) => ['rules', path] as const),
  ...collectFromClients(({ memory }) => memory?.projectSkillDirectories).map((path) => ['skills', path] as const),
];

/** Collects the user's global rules and skills. */
export function collectUserGuidanceFiles({ appPaths, settings }: SourceContext, listing: SourceListing): void {
  const sharedSkillDirectory = join(appPaths.home, '.agents', 'skills');
  const paths: [GuidanceKind, string[]][] = [
    ['rules', listClientPaths(settings, ({ memory }) => memory?.userInstructionFiles)],
    ['rules', listClientPaths(settings, ({ memory }) => memory?.userRuleDirectories)],
    ['skills', [...listClientPaths(settings, ({ memory }) => memory?.userSkillDirectories), sharedSkillDirectory]],
  ];
  const seenRealPaths = new Set<string | undefined>();
  for (const [kind, path] of paths.flatMap(([kind, paths]) => paths.map((path) => [kind, path] as const))) {
    listing.sourceLocations.push({ label: `Your ${kind}`, path });
    listing.watchedPaths.push(path);
    for (const file of path.endsWith('.md') ? [path] : listGuidanceFiles(kind, path, listing)) {
      // Deduplicate by real path: one skill is often symlinked into the directories of several clients.
      if (seenRealPaths.size < seenRealPaths.add(tryRealPath(file)).size)
        listing.files.push(createSectionSourceFile(file, kind, {}));
    }
  }
}

/** Collects the rules, skills and docs of one project. Rules and skills are included even if git ignores them. */
export function collectProjectGuidanceFiles({ root, mainRoot }: Project, docSet: DocSet, listing: SourceListing): void {
  const owner = { directory: mainRoot };
  const seenRealPaths = new Set<string | undefined>();
  const addFile = (file: string, realFilePath: string | undefined, kind: GuidanceKind) => {
    if (seenRealPaths.size < seenRealPaths.add(realFilePath).size)
      listing.files.push(createSectionSourceFile(file, kind, owner));
  };
  const isTargetInProject = (symlink: string) => resolveRelativeRealPath(root, symlink) !== undefined;
  for (const [kind, directory] of PROJECT_GUIDANCE_DIRECTORIES.filter(([, directory]) =>
    isContainedPath(root, directory),
  )) {
    for (const file of listGuidanceFiles(kind, join(root, directory), listing, isTargetInProject))
      addFile(file, tryRealPath(file), kind);
  }
  for (const { realFilePath, sourceFile } of listDocSourceFiles(docSet, owner))
    if (!seenRealPaths.has(realFilePath)) listing.files.push(sourceFile);
  listing.skipped.push(...docSet.skipped);
  listing.sourceLocations.push({ label: "This project's docs, rules and skills", path: root });
}

const sourceFilesByDocSet = new WeakMap<DocSet, { realFilePath: string; sourceFile: SourceFile }[]>();

/** Lists each doc once, even if symbolic links lead to it. */
function listDocSourceFiles(docSet: DocSet, owner: EntryOwner) {
  if (!sourceFilesByDocSet.has(docSet)) {
    const docs = [...docSet.docs.values()].filter(({ size }) => size <= MAX_DOC_BYTES);
    // Symbolic links sort last, so that deduplication retains the real file.
    docs.sort((a, b) => +(a.path !== a.realPath) - +(b.path !== b.realPath));
    const sourceFiles = Array.from(
      Map.groupBy(docs, ({ realPath }) => realPath),
      ([realPath, [doc]]) => ({
        realFilePath: doc!.path === realPath ? doc!.file : join(docSet.root, realPath),
        sourceFile: { ...createSectionSourceFile(doc!.file, 'docs', owner), isSnapshot: true as const },
      }),
    );
    sourceFilesByDocSet.set(docSet, sourceFiles);
  }
  return sourceFilesByDocSet.get(docSet)!;
}

function listGuidanceFiles(
  kind: GuidanceKind,
  directory: string,
  listing: SourceListing,
  canFollowSymlink?: (symlink: string) => boolean,
): string[] {
  return listMarkdownFiles(directory, listing, canFollowSymlink).filter(
    (file) => kind !== 'skills' || basename(file) === SKILL_FILE_NAME,
  );
}

function createSectionSourceFile(file: string, kind: GuidanceKind, owner: EntryOwner): SourceFile {
  return {
    file,
    source: kind,
    owner,
    async parse(text) {
      const { parseSectionEntries } = await import('../formats/sections');
      return {
        entries: parseSectionEntries(
          text,
          ENTRY_TYPE_BY_KIND[kind],
          basename(kind === 'skills' ? dirname(file) : file),
        ),
      };
    },
  };
}
