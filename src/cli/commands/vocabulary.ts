import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { getProjectVocabulary, type VocabularyOptions } from '../../core/engine/vocabulary';
import { formatVocabulary, VOCABULARY_FORMATS, type VocabularyFormat } from '../../core/vocabulary/formats';
import { createEngineAction, formatExamples, parseNonNegativeInteger } from '../shared/command-action';
import { print, printJson, printSkippedInputs } from '../shared/terminal';

export function defineCommand(command: Command): void {
  command
    .addOption(new Option('--format <format>', 'how to print the terms').choices(VOCABULARY_FORMATS).default('lines'))
    .option('--json', 'the same as --format json')
    .option('-n, --limit <count>', 'how many terms to print (default: 100)', parseNonNegativeInteger)
    .option('--stopwords <file>', 'also leave out the words in this file', (file) => resolve(file))
    .option('--no-default-stopwords', 'keep everyday English')
    .option('-i, --index <dir>', "read a yore index instead of the project's docs", (directory) => resolve(directory))
    .option('--include-stemming', 'with --index: keep stems whose real spelling is unknown')
    .addHelpText(
      'after',
      formatExamples(
        'dogear vocabulary --format prompt --limit 50',
        'dogear vocabulary --limit 1000 > project-words.txt',
        'dogear vocabulary --index .yore --json',
      ),
    )
    .action(
      createEngineAction<VocabularyOptions & { format: VocabularyFormat; json?: boolean }>(
        async ({ engine, directory, options }) => {
          const vocabulary = await getProjectVocabulary(engine, directory, options);
          printSkippedInputs(vocabulary.skipped);
          if (options.json || options.format === 'json') printJson(vocabulary);
          else if (vocabulary.terms.length > 0) print(formatVocabulary(vocabulary, options.format));
        },
      ),
    );
}
