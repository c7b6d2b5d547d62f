import type { Command } from 'commander';
import { runDiagnostics } from '../../core/engine/doctor';
import { getHostRuntime } from '../../core/setup/host';
import { formatDoctorCheck } from '../../presentation/doctor-check';
import { createEngineAction, formatExamples } from '../shared/command-action';
import { applyStyle, print, printJson } from '../shared/terminal';

const LEVEL_COLOURS = { ok: 'green', note: 'dim', warn: 'yellow', fail: 'red' } as const;

export function defineCommand(command: Command): void {
  command
    .option('--json', 'print JSON')
    .addHelpText('after', formatExamples('dogear doctor', 'dogear doctor --project ~/code/shop --json'))
    .action(
      createEngineAction(async ({ engine, directory, options }) => {
        const report = await runDiagnostics(engine, directory, getHostRuntime(process.argv[1]!));
        if (!report.ok) process.exitCode = 1;
        if (options.json) return printJson(report);
        print(applyStyle('bold', report.project.name), ` (${report.project.root})\n`);
        for (const check of report.checks) {
          const { symbol, text } = formatDoctorCheck(check);
          print(applyStyle(LEVEL_COLOURS[check.level], symbol), text);
        }
        print('\n', applyStyle('bold', report.summary));
      }),
    );
}
