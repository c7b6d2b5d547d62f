import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { getProjectVocabulary, type VocabularyOptions } from '../../../src/core/engine/vocabulary';
import { countSpellings } from '../../../src/core/vocabulary/spelling-counts';
import { Sandbox, type FileContents } from '../../support/sandbox';

const DOCS = {
  'README.md': `# Shop

The shop keeps its orders in PostgreSQL and runs in Docker. A similar command shows the output of \`postgresql\`.
Webhooks arrive through OAuth. Every webhook is retried, and a failed webhook is kept in PostgreSQL.`,
  'docs/deploy.md': `# Deploying With Docker

We uninstalled the old tools. Build the image with Docker, then move PostgreSQL to Kubernetes.
See [the guide](https://example.com/zorblax) for commit 4f9a2c71e0b3, which took 250ms. Thanks, @quibbly!`,
};

async function extractTerms(files: FileContents, options?: VocabularyOptions) {
  const sandbox = new Sandbox();
  const { terms } = await getProjectVocabulary(sandbox.createEngine(), sandbox.createRepository(files), options);
  return terms.map(({ term }) => term);
}

test('terms have their predominant spelling; common words, URLs, hashes and handles are omitted', async () => {
  const terms = await extractTerms(DOCS);
  expect(terms.slice(0, 2)).toEqual(['Docker', 'PostgreSQL']);
  expect(terms.toSorted()).toEqual(['Docker', 'Kubernetes', 'OAuth', 'PostgreSQL', 'webhook']);
});

test('a common word is a term when repeatedly capitalized in mid-sentence, but not at a sentence start', async () => {
  const text =
    'Install it with Poetry, as Poetry is what we use. We like Poetry.\nOutput. Output. Output.\n# Big Output';
  expect(await extractTerms({ 'a.md': text })).toEqual(['Poetry']);
});

test('a generic software word ranks below a less frequent project-specific one', async () => {
  expect(await extractTerms({ 'a.md': 'The JSON, the JSON and the JSON all go to the frobnicator.' })).toEqual([
    'frobnicator',
    'JSON',
  ]);
});

test('common words of other languages are not terms', async () => {
  const terms = await extractTerms({
    'de.md': 'Wir speichern die Bestellungen und die Kunden in der Datenbank PostgreSQL.',
    'ru.md': 'Мы храним заказы в Redis.',
    'zh.md': '我们使用Kafka发送消息',
  });
  expect(terms.toSorted()).toEqual(['Kafka', 'PostgreSQL', 'Redis']);
});

test('a non-English line in a doc detected as English yields no terms', async () => {
  const terms = await extractTerms({
    'de.md': `## SIEHE AUCH\n${'Wir lesen die Datei und prüfen die Datei. '.repeat(20)}`,
    'half.md': 'This is the start of the page, and the rest is to come.\n\nEine neue Datei.',
  });
  expect(terms.filter((term) => /datei|siehe/i.test(term))).toEqual([]);
});

test("a word in a heading ranks above an incidental mention, a person's name and code keywords", async () => {
  const terms = await extractTerms({
    'a.mdx': `import { Badge } from '/snippets/badge.mdx'
## About sharding keys
We use Zookeeper, and thank Zbigniew Quayle. Ask Zbigniew Quayle. See the quorumlog, the Zookeeper one.
## The quorumlog
~~~
${'elif x:\n'.repeat(200)}~~~`,
  });
  expect(terms.slice(0, 2)).toEqual(['quorumlog', 'Zookeeper']);
  expect(terms).not.toContain('mdx');
});

test("a short word ranks low, unless it is the project's name", async () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({ 'a.md': 'Run qx on qy and qy, with the lockfile.' }, 'code/qx');
  expect((await getProjectVocabulary(sandbox.createEngine(), root)).terms[0].term).toBe('qx');
  expect(await extractTerms({ 'a.md': 'Run qx and qx with the lockfile.' })).toEqual(['lockfile', 'qx']);
});

test('a password in a doc is not a term', async () => {
  expect(await extractTerms({ 'a.md': 'Log in to Grafana. The password is hunter2pass.' })).toEqual(['Grafana']);
});

test('after docs change, the terms equal those of a full recount, and removed words are dropped from the cache', async () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({ ...DOCS, 'docs/old.md': '# Old\n\nWe once used Zookeeper with Docker.' });
  const loadVocabulary = () => getProjectVocabulary(sandbox.createEngine(), root, { defaultStopwords: false });
  await loadVocabulary();
  rmSync(join(root, 'docs/old.md'));
  sandbox.writeFiles(root, { 'README.md': '# Shop\n\nIt runs on Kubernetes, with Valkey.' });
  const updatedVocabulary = await loadVocabulary();
  expect(updatedVocabulary.terms).toContainEqual(expect.objectContaining({ term: 'Kubernetes', count: 2 }));
  expect(sandbox.findStoredFilesContaining('Zookeeper')).toEqual([]);
  rmSync(sandbox.dogearDirectory, { recursive: true });
  expect(updatedVocabulary).toEqual(await loadVocabulary());
});

test('a doc is not counted again while its key is unchanged', () => {
  const readTexts: string[] = [];
  const createDocReaders = (...texts: string[]) =>
    new Map(texts.map((text) => [text, () => (readTexts.push(text), text)]));
  countSpellings(createDocReaders('one', 'three'), countSpellings(createDocReaders('one', 'two')));
  expect(readTexts).toEqual(['one', 'two', 'three']);
});

test('all output formats list the same terms, and the total is counted before the limit', () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository(DOCS);
  const runVocabulary = (...args: string[]) => sandbox.runCli(root, ['vocabulary', '--limit', '2', ...args]).stdout;
  expect(runVocabulary()).toBe('Docker\nPostgreSQL\n');
  expect(runVocabulary('--format', 'prompt')).toBe('Docker, PostgreSQL\n');
  expect(runVocabulary('--format', 'prompt', '--json')).toBe(runVocabulary('--format', 'json'));
  expect(JSON.parse(runVocabulary('--json'))).toMatchObject({
    total: 5,
    terms: [{ count: 3 }, { term: 'PostgreSQL', count: 4 }],
  });
  expect(runVocabulary('--no-default-stopwords', '--limit', '100')).toMatch(/^similar$/m);

  sandbox.writeFiles(root, { 'docs/deploy.md': 'Now on Nomad, with gRPC.' });
  expect(runVocabulary('--limit', '100')).toMatch(/^gRPC$/m);
});

test('a stop-word file accepts any case, separator and inflection', async () => {
  const directory = new Sandbox().writeFiles('.', {
    'stop.txt': '\uFEFF# not OAuth\r\nDOCKER, "postgresql"\r\n\twebhooks\r\n',
  });
  expect((await extractTerms(DOCS, { stopwords: `${directory}/stop.txt` })).toSorted()).toEqual([
    'Kubernetes',
    'OAuth',
  ]);
});

test('no docs, or no index, gives an empty list', () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({ 'main.c': 'int zorblax;' });
  expect(sandbox.runCli(root, ['vocabulary', '--format', 'prompt'])).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(sandbox.runCliJson(root, ['vocabulary', '--index', '.yore'])).toMatchObject({ total: 0, terms: [] });
});

test.each([
  [['--format', 'xml'], /lines, json, prompt/],
  [['--limit', 'ten'], /whole number/],
  [['--stopwords', 'missing.txt'], /missing.txt: it does not exist/],
  [['--index', '.yore'], /not a yore index/],
])('rejects %j with its cause', (args, expectedError) => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({ '.yore/reverse_index.json': '{"keywords":' });
  expect(sandbox.runCli(root, ['vocabulary', ...args])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(expectedError),
  });
});

test("maps a yore index's stems to words from its headings and the docs, and omits unmatched stems", () => {
  const createBodyPosting = (file: string) => ({ file, line: null, heading: null, level: null });
  const keywords = {
    dock: [
      createBodyPosting('a.md'),
      createBodyPosting('b.md'),
      { file: 'a.md', line: 1, heading: 'Docker output', level: 1 },
    ],
    output: [createBodyPosting('a.md'), createBodyPosting('b.md'), createBodyPosting('c.md')],
    postgr: [createBodyPosting('a.md')],
    kubernet: [createBodyPosting('b.md')],
  };
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({
    '.yore/reverse_index.json': JSON.stringify({ keywords }),
    'a.md': 'We keep it in Postgres, and not in MongoDB.',
  });
  const { terms } = sandbox.runCliJson(root, ['vocabulary', '--index', '.yore']);
  expect(terms.map(({ term, count }: any) => `${term} ${count}`).sort()).toEqual(['Docker 3', 'Postgres 1']);
  expect(sandbox.runCli(root, ['vocabulary', '--index', '.yore', '--include-stemming']).stdout).toMatch(/^kubernet$/m);
});
