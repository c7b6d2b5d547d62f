import { parse as parseToml, TomlError } from 'smol-toml';
import { UserError } from '../util/errors';
import { asObject, asString, asStrings, type JsonObject } from '../util/json';
import { parseJsonc } from '../util/jsonc';

export interface ManifestDependencies {
  runtime: string[];
  development?: string[];
}

/** A file format that declares dependencies. Files are parsed as text and never executed. */
export interface ManifestFormat {
  fileName: RegExp;
  /** The language that the file's presence implies. */
  language?: string;
  parse(text: string): ManifestDependencies;
}

const listKeys = (...tables: unknown[]) => tables.flatMap((table) => Object.keys(asObject(table)));
const listValues = (table: unknown) => Object.values(asObject(table));
const listCaptures = (text: string, pattern: RegExp) =>
  Array.from(text.matchAll(pattern), (match) => match.slice(1).filter(Boolean).join(':'));
const stripXmlComments = (text: string) => text.replace(/<!--[^]*?(?:-->|$)/g, '');
const stripCodeComments = (text: string) => text.replace(/(?<=^|\s)(?:\/\/.*|\/\*[^]*?(?:\*\/|$(?![^])))/gm, '');

function parseTomlManifest(text: string): JsonObject {
  try {
    return parseToml(text);
  } catch (error) {
    throw error instanceof TomlError
      ? new UserError(`it is not valid TOML on line ${error.line}`, { cause: error })
      : error;
  }
}

function parsePackageJson(text: string): ManifestDependencies {
  const manifest = asObject(parseJsonc(text, 'it'));
  return {
    runtime: listKeys(manifest.dependencies, manifest.peerDependencies, manifest.optionalDependencies),
    development: listKeys(manifest.devDependencies),
  };
}

/**
 * Extracts the package names from requirements such as `uvicorn[standard]>=0.30`. Options, paths and URLs are ignored.
 */
function parseRequirementNames(requirements: string[]): string[] {
  return requirements.flatMap((line) => /^([a-z\d][\w.-]*)\s*(?:[[<>=!~;@(#\\]|$)/i.exec(line.trim())?.[1] ?? []);
}

function parsePyproject(text: string): ManifestDependencies {
  const { project, tool, 'dependency-groups': groups } = parseTomlManifest(text);
  const { dependencies, 'optional-dependencies': extras } = asObject(project);
  const poetry = asObject(asObject(tool).poetry);
  const poetryGroups = listValues(poetry.group).map((group) => asObject(group).dependencies);
  return {
    runtime: [...parseRequirementNames(asStrings(dependencies)), ...listKeys(poetry.dependencies)],
    development: [
      ...parseRequirementNames([...listValues(extras), ...listValues(groups)].flatMap(asStrings)),
      ...listKeys(poetry['dev-dependencies'], ...poetryGroups),
    ],
  };
}

function parsePipfile(text: string): ManifestDependencies {
  const manifest = parseTomlManifest(text);
  return { runtime: listKeys(manifest.packages), development: listKeys(manifest['dev-packages']) };
}

function parseSetupPy(text: string): ManifestDependencies {
  const list = /install_requires\s*=\s*\[((?:[^[\]]|\[[\w, -]*\]){0,20000})\]/.exec(text)?.[1] ?? '';
  return { runtime: parseRequirementNames(listCaptures(list.replace(/#.*/g, ''), /[,\s]["']([^"']+)|^["']([^"']+)/g)) };
}

function parseCargoToml(text: string): ManifestDependencies {
  const manifest = parseTomlManifest(text);
  const tables = [manifest, manifest.workspace, ...listValues(manifest.target)].map(asObject);
  const listCrates = (section: string) =>
    tables
      .flatMap((table) => Object.entries(asObject(table[section])))
      .map(([name, source]) => asString(asObject(source).package) ?? name);
  return {
    runtime: listCrates('dependencies'),
    development: [...listCrates('dev-dependencies'), ...listCrates('build-dependencies')],
  };
}

function parseGoMod(text: string): ManifestDependencies {
  const requireLines = listCaptures(text, /^[ \t]*require[ \t]*(?:\(([^)]*)|(.*))/gm).flatMap((block) =>
    block.split('\n'),
  );
  const directRequireLines = requireLines.filter((line) => !/\/\/\s*indirect/.test(line));
  return { runtime: directRequireLines.flatMap((line) => /^\s*"?(\w[^\s"]*)"?\s+v\d/.exec(line)?.[1] ?? []) };
}

/** Parses the package URLs in a Package.swift or an Xcode project. */
function parseSwiftPackages(text: string): ManifestDependencies {
  const urls = listCaptures(stripCodeComments(text), /(?:\burl:|repositoryURL =)\s*"([^"\n]+)"/g);
  return {
    runtime: urls
      .flatMap((url) => /\/([\w.-]+?)(?:\.git)?\/?$/.exec(url)?.[1] ?? [])
      .filter((name) => !name.endsWith('.zip')),
  };
}

function parsePomXml(text: string): ManifestDependencies {
  const dependencies = { runtime: [] as string[], development: [] as string[] };
  for (const block of stripXmlComments(text)
    .split(/<(?:dependency|parent)>/)
    .slice(1)) {
    const elementText = block
      .split(/<\/(?:dependency|parent)>/, 1)[0]!
      .replace(/<exclusions>[^]*?(?:<\/exclusions>|$)/, '');
    const [group, artifact, scope] = ['groupId', 'artifactId', 'scope'].map((tag) =>
      new RegExp(`<${tag}>([^<]*)`).exec(elementText)?.[1]?.trim(),
    );
    if (artifact)
      dependencies[scope === 'test' ? 'development' : 'runtime'].push(
        group && !group.includes('$') ? `${group}:${artifact}` : artifact,
      );
  }
  return dependencies;
}

/** Matches dependencies in Gradle files (Groovy, Kotlin or version catalog) and sbt files. */
const JVM_COORDINATES_PATTERN =
  /["']([a-z][\w.-]*)(?::|["'],\s*name\s*[:=]\s*["']|" %{1,3} ")([a-z][\w.-]*)|\bid[ (]["']([\w.-]+)/g;

function parseDotnetProject(text: string): ManifestDependencies {
  const references = /<(?:Package|Framework)(?:Reference|Version)\s[^<>]*?(?:Include|Update)\s*=\s*["']([^"']+)/g;
  const isWeb = /Sdk=["']Microsoft\.NET\.Sdk\.(Web|Razor|Blazor)/.test(text);
  return {
    runtime: [...(isWeb ? ['Microsoft.AspNetCore.App'] : []), ...listCaptures(stripXmlComments(text), references)],
  };
}

const createPatternParser = (pattern: RegExp) => (text: string) => ({
  runtime: listCaptures(stripCodeComments(text), pattern),
});

export const MANIFEST_FORMATS: ManifestFormat[] = [
  { fileName: /^package\.json$/, language: 'Node.js', parse: parsePackageJson },
  { fileName: /^pyproject\.toml$/, language: 'Python', parse: parsePyproject },
  {
    fileName: /^([\w.-]+[-_])?requirements([-_.][\w.-]+)?\.(txt|in)$/,
    language: 'Python',
    parse: (text) => ({ runtime: parseRequirementNames(text.split('\n')) }),
  },
  { fileName: /^Pipfile$/, language: 'Python', parse: parsePipfile },
  { fileName: /^setup\.py$/, language: 'Python', parse: parseSetupPy },
  { fileName: /^Cargo\.toml$/, language: 'Rust', parse: parseCargoToml },
  { fileName: /^go\.mod$/, language: 'Go', parse: parseGoMod },
  { fileName: /^Package\.swift$/, language: 'Swift', parse: parseSwiftPackages },
  { fileName: /^project\.pbxproj$/, parse: parseSwiftPackages },
  { fileName: /^Podfile$/, parse: createPatternParser(/^[ \t]*pod[ (]+["']([\w.-]+)/gm) },
  { fileName: /^pom\.xml$/, language: 'JVM', parse: parsePomXml },
  {
    fileName: /^(build\.gradle(\.kts)?|libs\.versions\.toml|build\.sbt)$/,
    language: 'JVM',
    parse: createPatternParser(JVM_COORDINATES_PATTERN),
  },
  {
    fileName: /^Gemfile$|\.gemspec$/,
    language: 'Ruby',
    parse: createPatternParser(/^[ \t]*(?:gem|\w+\.add_\w*dependency)[ (]+["']([\w.-]+)/gm),
  },
  { fileName: /\.(cs|fs|vb)proj$|^Directory\.Packages\.props$/, language: '.NET', parse: parseDotnetProject },
];

/** Apple's frameworks, such as SwiftData, appear only in imports and in no manifest. */
export function parseSwiftImports(text: string): ManifestDependencies {
  return {
    runtime: listCaptures(text, /^(?:@\w+ )?(?:\w+ )?import (?:[a-z]+ )?([A-Z]\w*)/gm).filter(
      (name) => name !== 'Foundation',
    ),
  };
}
