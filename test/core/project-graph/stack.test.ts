import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { computeTechStack, findLibrary } from '../../../src/core/project-graph/libraries';
import { detectStack } from '../../../src/core/project-graph/stack';
import { findProject } from '../../../src/core/projects/project';
import { Sandbox, type FileContents } from '../../support/sandbox';

const sandbox = new Sandbox();
let projectCount = 0;

function detectStackInDirectory(root: string) {
  const { appPaths, settings } = sandbox.createEngine();
  const stack = detectStack(findProject(root, appPaths), appPaths, settings);
  return { ...stack, techStack: computeTechStack(stack.libraries) };
}
const detectStackFromFiles = (files: FileContents) =>
  detectStackInDirectory(sandbox.writeFiles(`project-${projectCount++}`, files));

const MANIFESTS: [file: string, text: string, stack: string[]][] = [
  [
    'package.json',
    '{"dependencies":{"next":"15","zod":"4"},\n"devDependencies":{"typescript":"6","rimraf":"6"},}',
    ['Node.js', 'TypeScript', 'Next.js', 'zod'],
  ],
  [
    'requirements.txt',
    '# flask\n-r base.txt\nDjango>=5  # web\nuvicorn[standard]==0.30\nhttps://example.com/x.whl\nhttpx',
    ['Python', 'Django', 'uvicorn', 'httpx'],
  ],
  [
    'pyproject.toml',
    '[project]\ndependencies = [\n  "fastapi[all]>=0.1",\n]\n[dependency-groups]\ndev = ["pytest"]',
    ['Python', 'FastAPI', 'pytest'],
  ],
  ['pyproject.toml', '[tool.poetry.dependencies]\npython = "^3.12"\nflask = "*"', ['Python', 'Flask']],
  ['Pipfile', '[packages]\nrequests = "*"', ['Python', 'requests']],
  ['setup.py', 'setup(name="x", install_requires=["click[all]>=8",\n  \'numpy\'])', ['Python', 'NumPy', 'click']],
  [
    'Cargo.toml',
    '[dependencies]\nrt = { package = "tokio" }\n[dependencies.anyhow]\nversion = "1"',
    ['Rust', 'Tokio', 'anyhow'],
  ],
  [
    'go.mod',
    'module x\nrequire github.com/gin-gonic/gin v1.10.0\nrequire (\n\tgithub.com/jackc/pgx/v5 v5.7.0\n\tgolang.org/x/sys v0.1.0 // indirect\n)',
    ['Go', 'Gin', 'github.com/jackc/pgx/v5'],
  ],
  [
    'Package.swift',
    '.package(url: "https://github.com/vapor/vapor.git", from: "4.0.0"),\n// .package(url: "https://example.com/old")',
    ['Swift', 'Vapor'],
  ],
  [
    'App/Store.swift',
    'import Foundation\n@preconcurrency import SwiftData\n// import CoreData',
    ['Swift', 'SwiftData'],
  ],
  [
    'pom.xml',
    '<parent><groupId>org.springframework.boot</groupId>\n<artifactId>spring-boot-starter-parent</artifactId></parent><!-- <dependency><artifactId>old</artifactId></dependency> -->',
    ['JVM', 'Spring Boot'],
  ],
  [
    'app/build.gradle.kts',
    'dependencies {\n  implementation("io.ktor:ktor-server-core:3.0")\n  /* api("a:b:1")\n  api("c:d:1") */\n}',
    ['JVM', 'Ktor'],
  ],
  [
    'Gemfile',
    "source 'https://rubygems.org'\ngem 'rails', '~> 8'\n# gem 'sinatra'\n  gem \"pg\"",
    ['Ruby', 'Rails', 'pg'],
  ],
  [
    'Api/Api.csproj',
    '<Project Sdk="Microsoft.NET.Sdk.Web">\n<PackageReference Version="2" Include="Dapper" /></Project>',
    ['.NET', 'ASP.NET Core', 'Dapper'],
  ],
];

test.each(MANIFESTS)('parses %s as UTF-8 with LF and as UTF-16 with CRLF', (file, text, expectedStack) => {
  const utf16CrlfContent = Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');
  expect(detectStackFromFiles({ [file]: text })).toMatchObject({ techStack: expectedStack, skipped: [] });
  expect(detectStackFromFiles({ [file]: utf16CrlfContent })).toMatchObject({ techStack: expectedStack, skipped: [] });
});

test('reads every package of a monorepo, but not vendored, ignored or fixture packages', () => {
  const createPackageJson = (name: string) => JSON.stringify({ dependencies: { [name]: '1' } });
  const root = sandbox.createRepository({
    '.gitignore': 'out',
    'apps/web/package.json': createPackageJson('vue'),
    'services/api/requirements/base.txt': 'celery',
    'out/package.json': createPackageJson('express'),
    'vendor/x/package.json': createPackageJson('react'),
    'test/fixtures/a/package.json': createPackageJson('svelte'),
    '.claude/rules/money.md': '# Use cents',
    '.cursor/rules/naming.mdc': '# Names',
  });
  const { techStack, rules } = detectStackInDirectory(root);
  expect(techStack).toEqual(['Node.js', 'Python', 'Vue', 'Celery']);
  expect(rules.map(({ name }) => name)).toEqual(['money', 'naming']);
});

test.each([
  ['go', 'Go'],
  ['rs', 'Rust'],
  ['rb', 'Ruby'],
])('one Python script among many .%s files does not add Python to the stack', (extension, language) => {
  const sources = Object.fromEntries(Array.from({ length: 10 }, (_, index) => [`part${index}.${extension}`, '']));
  expect(detectStackFromFiles({ ...sources, 'release.py': '' }).techStack).toEqual([language]);
});

test('reports an invalid manifest and a symbolic link to outside the project, and reads the rest', () => {
  const outsideDirectory = sandbox.writeFiles('outside', { Gemfile: "gem 'rails'" });
  const root = sandbox.writeFiles('broken', {
    'package.json': '{\n"a" 1}',
    'Cargo.toml': '\n[oops',
    'requirements.txt': 'flask',
  });
  symlinkSync(join(outsideDirectory, 'Gemfile'), join(root, 'Gemfile'));
  const { techStack, skipped } = detectStackInDirectory(root);
  expect(techStack).toContain('Flask');
  expect(techStack).not.toContain('Rails');
  expect(skipped.map(({ reason }) => reason)).toEqual([
    'it is not valid TOML on line 2',
    'a symbolic link resolves outside the project',
    expect.stringMatching(/^it is not valid JSON.* line 2$/),
  ]);
});

test.each([
  ['next', 'Next.js', true],
  ['next', 'nextjs', true],
  ['vue', 'Vue.js', true],
  ['@angular/core', 'angular', true],
  ['github.com/jackc/pgx/v5', 'pgx', true],
  ['github.com/redis/go-redis/v9', 'redis', true],
  ['org.postgresql:postgresql', 'postgresql', true],
  ['org.springframework.boot:spring-boot-starter-web', 'spring', true],
  ['Newtonsoft.Json', 'newtonsoft', true],
  ['scikit_learn', 'scikit-learn', true],
  ['.NET', 'dotnet', true],
  ['.NET', '.net', true],
  ['golang.org/x/net', 'dotnet', false],
  ['ioredis', 'Redis', true],
  ['psycopg2-binary', 'PostgreSQL', true],
  ['preact', 'react', false],
  ['@testing-library/react', 'react', false],
  ['SwiftUI', 'swift data', false],
])('%s matches "%s": %s', (name, requestedName, isMatchExpected) => {
  expect(findLibrary([{ name, kind: 'runtime', file: '' }], requestedName) !== undefined).toBe(isMatchExpected);
});
