import { CLIENTS_WITH_DATA } from '../../clients/definitions';
import { listClientConfigFiles } from '../../config/client-paths';
import type { SourceContext } from '../../search/entries/source';
import { listStoredProjects } from '../../storage/project-registry';
import { parseJson } from '../../util/json';
import { readTextOrEmpty } from './walk';

/** Lists the project directories that Dogear or a client has recorded, including deleted ones. */
export function listRecordedProjectDirectories(sourceContext: SourceContext): string[] {
  const clientProjectDirectories = CLIENTS_WITH_DATA.flatMap((client) => {
    const projectList = client.memory?.projectList;
    if (!projectList) return [];
    return listClientConfigFiles(sourceContext, client, projectList.file).flatMap((file) =>
      projectList.listDirectories(parseJson(readTextOrEmpty(file))),
    );
  });
  const storedProjectDirectories = listStoredProjects(sourceContext.appPaths).flatMap(({ mainRoot, aliases }) => [
    mainRoot,
    ...aliases.map(({ path }) => path),
  ]);
  return [...storedProjectDirectories, ...clientProjectDirectories];
}
