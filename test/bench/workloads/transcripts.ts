import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';
import { createPicker, createRandom } from '../measure';

const SESSION_BYTES = 2 << 20;

class BufferedTranscript extends TranscriptBuilder {
  text = '';

  override appendRaw(text: string): this {
    this.text += text;
    return this;
  }
}

/**
 * Writes Claude Code sessions until they total `megabytes`. Like recorded sessions, they contain about one tool call
 * per 10 kB: reads of docs and code, shell commands and edits, interleaved with prose and request snapshots.
 */
export function writeTranscripts(
  sandbox: Sandbox,
  root: string,
  docs: Record<string, string>,
  megabytes: number,
  seed: number,
) {
  const random = createRandom(seed);
  const pickRandom = createPicker(random);
  const paths = Object.keys(docs);
  const words = Object.values(docs).slice(0, 50).join(' ').split(/\s+/);
  const prose = Array.from({ length: 200_000 }, (_, index) => pickRandom(words) + (index % 12 ? ' ' : '\n')).join('');
  const sampleText = (bytes: number, start = Math.floor(random() * (prose.length - 2 * bytes))) =>
    prose.slice(start, start + Math.ceil(2 * bytes * random()));
  const pickSourcePath = () => `src/module${Math.floor(random() * 400)}.ts`;
  const appendRead = (log: TranscriptBuilder, path: string, content: string) => {
    const lines = content.split('\n');
    const file = {
      filePath: `${root}/${path}`,
      content,
      startLine: 1,
      numLines: lines.length,
      totalLines: lines.length,
    };
    const numberedContent = lines.map((line, index) => `${index + 1}\t${line}`).join('\n');
    log.addToolCall('Read', { file_path: file.filePath }, { content: numberedContent }, { type: 'text', file });
  };
  const callGenerators: ((log: TranscriptBuilder, doc: string) => unknown)[] = [
    (log, doc) => appendRead(log, doc, docs[doc]),
    (log) => appendRead(log, pickSourcePath(), sampleText(4000)),
    (log) => appendRead(log, pickSourcePath(), sampleText(4000)),
    (log, doc) => log.addBashCall(`sed -n '1,${10 + Math.floor(random() * 200)}p' ${doc}`, docs[doc]),
    (log, doc) =>
      log.addBashCall(`rg -n "${pickRandom(words).replace(/\W/g, '')}" ${dirname(doc)} | head -40`, sampleText(1500)),
    (log) => log.addBashCall(`git status --short && git diff ${pickSourcePath()}`, sampleText(2500)),
    (log) =>
      log.addBashCall(`npm test -- ${pickSourcePath()} 2>&1 | tail -30`, sampleText(1000), random() < 0.2 ? 1 : 0),
    (log) => log.addEdit(pickSourcePath()),
  ];

  for (let writtenBytes = 0; writtenBytes < megabytes * 2 ** 20;) {
    const log = new BufferedTranscript(sandbox, root, Date.now() - (1 + random() * 28) * 86_400_000);
    while (log.text.length < SESSION_BYTES) {
      log.addPrompt(sampleText(200));
      for (let count = Math.ceil(random() * 20); count > 0; count--) {
        pickRandom(callGenerators)(log.addReply(sampleText(300)), pickRandom(paths));
        log.addRecord({ type: 'api-request-blob', message: { role: 'user', content: sampleText(4000) } });
      }
    }
    mkdirSync(dirname(log.file), { recursive: true });
    writeFileSync(log.file, log.text);
    writtenBytes += log.text.length;
  }
}
