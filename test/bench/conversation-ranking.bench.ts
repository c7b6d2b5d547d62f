import { readFileSync } from 'node:fs';
import { test } from 'vitest';
import { setConversationsEnabled } from '../../src/core/engine/conversations';
import { searchMemory } from '../../src/core/engine/search';
import { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { reportMetric } from './measure';

// BENCH_LOCOMO is the path of data/locomo10.json from snap-research/LoCoMo (Maharana et al.), whose licence is
// non-commercial.
const LOCOMO_PATH = process.env.BENCH_LOCOMO;
/**
 * The ranking weights were tuned on this many leading conversations. The rest are held out and must not be used for
 * tuning.
 */
const TUNING_CONVERSATION_COUNT = 5;

/** Writes `conversation` as a project in which one speaker is the user and the other is the agent. */
function writeProject(
  sandbox: Sandbox,
  name: string,
  conversation: any,
  includesSpeakerNames: boolean,
): Map<unknown, string> {
  const root = sandbox.writeFiles(`code/${name}`, {});
  const labels = new Map<unknown, string>();
  for (let sessionNumber = 1; conversation[`session_${sessionNumber}`]; sessionNumber++) {
    const [time, day] = conversation[`session_${sessionNumber}_date_time`].split(' on ');
    const log = new TranscriptBuilder(sandbox, root, Date.parse(`${day} ${time} UTC`));
    for (const { speaker, text } of conversation[`session_${sessionNumber}`]) {
      log[speaker === conversation.speaker_a ? 'addPrompt' : 'addReply'](
        includesSpeakerNames ? `${speaker}: ${text}` : text,
      );
    }
    labels.set(log.session, `D${sessionNumber}`);
  }
  return labels;
}

test.skipIf(!LOCOMO_PATH).each([true, false])(
  'LoCoMo, with the names of speakers: %s',
  async (includesSpeakerNames) => {
    const samples: any[] = JSON.parse(readFileSync(LOCOMO_PATH!, 'utf8'));
    const sandbox = new Sandbox();
    const labels = samples.map(({ conversation }, index) =>
      writeProject(sandbox, `conversation${index}`, conversation, includesSpeakerNames),
    );
    const engine = sandbox.createEngine();
    await setConversationsEnabled(engine, true);

    const ranks: number[][] = samples.map(() => []);
    let emptyResultCount = 0;
    for (const [index, { qa }] of samples.entries()) {
      for (const { question, evidence } of qa) {
        const expectedLabels: string[] = evidence.join(' ').match(/D\d+/g) ?? [];
        const { results } = await searchMemory(engine, `project:conversation${index} ${question}`, { limit: 5 });
        if (results.length === 0) emptyResultCount++;
        if (expectedLabels.length > 0)
          ranks[index].push(results.findIndex(({ session }) => expectedLabels.includes(labels[index].get(session)!)));
      }
    }
    const ranksBySplit = {
      'tuned on': ranks.slice(0, TUNING_CONVERSATION_COUNT),
      'held out': ranks.slice(TUNING_CONVERSATION_COUNT),
      all: ranks,
    };
    const title = `LoCoMo, ${includesSpeakerNames ? 'with' : 'without'} names`;
    for (const [name, sampleRanks] of Object.entries(ranksBySplit)) {
      const splitRanks = sampleRanks.flat();
      if (splitRanks.length === 0) continue;
      const computeHitPercent = (maxRank: number) =>
        (100 * splitRanks.filter((rank) => rank >= 0 && rank < maxRank).length) / splitRanks.length;
      const label = `${title}, ${name}, ${splitRanks.length} questions`;
      reportMetric(`${label}: a relevant session ranks first`, computeHitPercent(1), '%', { min: 75 });
      reportMetric(`${label}: among the first five`, computeHitPercent(5), '%');
    }
    reportMetric(`${title}: queries without results`, emptyResultCount, '');
  },
);
