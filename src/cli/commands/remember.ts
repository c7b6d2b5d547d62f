import { Option, type Command } from 'commander';
import { createObservation, resolveProblem, type NewObservation } from '../../core/engine/observations';
import { formatObservationLabel } from '../../presentation/search-messages';
import { createEngineAction, formatExamples } from '../shared/command-action';
import { print, printJson } from '../shared/terminal';

type RememberOptions = Omit<NewObservation, 'summary' | 'files'> & {
  file?: string[];
  resolve?: string;
  json?: boolean;
};

const appendOptionValue = (value: string, previousValues: string[] = []) => [...previousValues, value];

export function defineCommand(command: Command): void {
  command
    .argument('[text...]', 'the summary; with --resolve, how it was resolved')
    .option('--type <type>', 'decision, bugfix, feature, discovery (the default) or problem')
    .option('--details <text>', "more about it, such as a problem's symptoms")
    .option('--before <text>', 'how things were')
    .option('--after <text>', 'how they are now')
    .option('--why <text>', 'the reason')
    .option('--file <path>', 'a file that it is about; may be repeated', appendOptionValue)
    .addOption(
      new Option('--resolve <number>', 'mark a problem resolved, by its number in this project or by its id').conflicts(
        ['type', 'details', 'before', 'after', 'why', 'file'],
      ),
    )
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      formatExamples(
        'dogear remember "Stripe retries webhooks for three days"',
        'dogear remember --type decision "Money is integer cents" --why "Floats drift" --file src/cart.ts',
        'dogear remember --type problem "Cart total drifts by a cent"',
        'dogear remember --resolve 4 "switched to integer cents"',
      ),
    )
    .action(
      createEngineAction<RememberOptions>(async ({ engine, directory, args, options }) => {
        const { type, details, before, after, why, file: files, resolve, json } = options;
        const text = args.join(' ');
        const location = await (resolve === undefined
          ? createObservation(engine, directory, { summary: text, type, details, before, after, why, files })
          : resolveProblem(engine, directory, resolve, text));
        if (json) return printJson(location);
        const creationText = location.isDuplicate ? 'Already remembered as' : 'Remembered as';
        const actionText = resolve === undefined ? creationText : 'Resolved';
        print(`${actionText} ${formatObservationLabel(location)} in ${location.file}:${location.line}`);
      }),
    );
}
