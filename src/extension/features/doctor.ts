import { formatDoctorCheck } from '../../presentation/doctor-check';
import type { ExtensionServices } from '../services/extension-services';
import { ReportDocument } from '../services/report-document';
import { completeWalkthroughStep } from '../shared/walkthrough-steps';

export function registerDoctor(services: ExtensionServices): void {
  const reportDocument = new ReportDocument(services, 'dogear-doctor', 'Dogear Doctor.txt');
  services.registerCommand('dogear.doctor', async (root?: unknown) => {
    const project = await services.projects.pickProject(root);
    if (!project) return;
    const report = await services.engine.runDiagnostics(project.root, services.host);
    const checks = report.checks.map(formatDoctorCheck).map(({ symbol, text }) => symbol + text);
    const footer = 'Dogear: Set Up… does what `dogear setup` does. Dogear: Show Log lists failures in the editor.';
    await reportDocument.show(
      [report.summary, `${report.project.name} (${report.project.root})`, ...checks, footer].join('\n\n'),
    );
    completeWalkthroughStep('setup');
  });
  services.registerCommand('dogear.showLog', () => services.log.show());
}
