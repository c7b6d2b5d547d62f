import { cpSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'vitest';
import { searchMemory } from '../../src/core/engine/search';
import { getAutoMemoryDirectory } from '../support/memory';
import { Sandbox } from '../support/sandbox';
import { reportMetric } from './measure';

/**
 * A directory with a checkout named `OWNER+NAME` of each of these repositories, which commit their `.claude/memory`:
 *
 * Tuned on: 0WAQ+gsim-ops 3f977ce, 0x0wRangler+stockerly 06fc2e3, 12TribesofIsrael+AIconsultantforHmblzayy f789be5,
 * 12TribesofIsrael+youtubeoptermizer 16d8331, 5mehulhelp5+ai-mms 679f989, AdielMag+ClashUp 93993b2,
 * Aibles-Java+feature_flag 8b7f28c, geekmush+rke2-demo a980e14, josteint+sidfinity bcea2ce, kmcd+xray d35345f,
 * shinefour+YETI a9fac9d, termenescu97+video-pipeline 3e519b2, A-H-911+acmp 09bac1a, AKABUST-STUDIO+era-plus 3b99a9b,
 * maceinno+sfmc-help-desk-portal 2b9b9d3, MrJRaine+Assessment-Data efb8173, toddobryan+formoxus 26233b7.
 *
 * Unseen: Aldi-ang+kpm-inventory 4879c32, Desk-Modal+appmarket a3bab7d, ferreirafabio+autoresearch-automl b73e5aa,
 * jepdd15+VetConnect-Ecosystem 3a5e72c, SpeedHQ+RaceIQ 1a968bd.
 */
const REPOSITORIES_DIRECTORY = process.env.BENCH_MEMORY;

function createEngine(repositories: string[]) {
  const sandbox = new Sandbox();
  for (const name of repositories) {
    const memoryDirectory = getAutoMemoryDirectory(sandbox, sandbox.writeFiles(`code/${name}`, {}));
    cpSync(join(REPOSITORIES_DIRECTORY!, name, '.claude/memory'), memoryDirectory, { recursive: true });
  }
  return sandbox.createEngine();
}

// The questions are model-labelled. The unseen ones were written after the synonyms and weights were fixed, about 15
// evenly spaced files of each repository.
test.runIf(REPOSITORIES_DIRECTORY).each(['tuned on', 'unseen'])(
  'paraphrased questions about real memory files, %s',
  async (split) => {
    const questions = readFileSync('test/bench/workloads/memory-questions.tsv', 'utf8')
      .split('\n')
      .map((line) => line.split('\t'))
      .filter(([questionSplit]) => questionSplit === split);
    const questionsByRepository = Map.groupBy(questions, ([, repository]) => repository);
    const sharedEngine = createEngine([...questionsByRepository.keys()]);
    for (const scope of ['its project', 'all projects']) {
      const ranks: number[] = [];
      for (const [repository, repositoryQuestions] of questionsByRepository) {
        const engine = scope === 'all projects' ? sharedEngine : createEngine([repository]);
        for (const [, , fileName, question] of repositoryQuestions) {
          const { results } = await searchMemory(engine, question, { limit: 5 });
          ranks.push(
            results.findIndex(
              ({ fullPath }) => basename(fullPath) === fileName && fullPath.includes(repository.replace(/[\W_]/g, '-')),
            ),
          );
        }
      }
      const label = `${ranks.length} paraphrases, ${split}, in ${scope}`;
      reportMetric(`${label}: the expected file ranks first`, ranks.filter((rank) => rank === 0).length, '');
      reportMetric(`${label}: among the first five`, ranks.filter((rank) => rank >= 0).length, '');
    }
  },
);
