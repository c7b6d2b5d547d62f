import { DAY_MS } from '../util/time';
import { NOT_COUNTED, type ClassifiedRows } from './classified-rows';
import { extendArray, RowFlag, RowKind, type EventActor } from './table-schema';
import type { DocUsage } from './usage-summary';

const HALF_LIFE_MS = 30 * DAY_MS;

/** The offsets of one subject's values in `DailyDocSums.values`. Two counts per client follow the last one. */
const enum Field {
  reads,
  mentions,
  loads,
  subagentReads,
  heat,
  reads7d,
  reads30d,
  reads90d,
  lastReadTimestamp,
  lastReadActor,
  firstClientCount,
}

/** The sums from which the usage at any time of one day is computed, without the event table. */
export interface DailyDocSums {
  dayStart: number;
  /** The number of rows that were summed. */
  rowCount: number;
  /** By subject id. */
  paths: string[];
  actors: EventActor[];
  clients: string[];
  /** The heat, which is that at `dayStart`, and the counts by age omit the boundary reads. */
  values: Float64Array;
  /** The reads that are later than `dayStart`, or reach the age of 7, 30 or 90 days during the day. */
  boundarySubjectIds: Uint32Array;
  boundaryTimestamps: Float64Array;
}

/** Returns the start of the UTC day that contains `timestamp`. */
export const getDayStart = (timestamp: number): number => Math.floor(timestamp / DAY_MS) * DAY_MS;

const computeDecay = (ageMs: number) => Math.exp((-Math.LN2 * ageMs) / HALF_LIFE_MS);
const getStride = (clients: string[]) => Field.firstClientCount + 2 * clients.length;

function addReadByAge(values: Float64Array, offset: number, ageMs: number): void {
  values[offset + Field.heat]! += computeDecay(ageMs);
  if (ageMs <= 7 * DAY_MS) values[offset + Field.reads7d]!++;
  if (ageMs <= 30 * DAY_MS) values[offset + Field.reads30d]!++;
  if (ageMs <= 90 * DAY_MS) values[offset + Field.reads90d]!++;
}

/** Sums the reads, mentions and loads of each doc. `previous` must be the sums of a prefix of the same rows. */
export function sumDocUsage(table: ClassifiedRows, dayStart: number, previous?: DailyDocSums): DailyDocSums {
  const { rowCount, subjectIds, subjects, actors } = table;
  const { kind, timestamp, actor, flags } = table.columns;
  const clients = [...new Set(actors.map(({ client }) => client))].sort();
  const base = previous?.dayStart === dayStart && previous.clients.length === clients.length ? previous : undefined;
  const stride = getStride(clients);
  const values = extendArray(Float64Array, base?.values, subjects.strings.length * stride);
  const clientFields = Uint32Array.from(actors, ({ client }) => Field.firstClientCount + 2 * clients.indexOf(client));
  const isSubagent = Uint8Array.from(actors, ({ subagent }) => Number(subagent !== undefined));
  const boundaryRows: number[] = [];
  for (let row = base?.rowCount ?? 0; row < rowCount; row++) {
    if (subjectIds[row] === NOT_COUNTED) continue;
    const offset = subjectIds[row]! * stride;
    if (kind[row] === RowKind.mention) values[offset + Field.mentions]!++;
    if (kind[row] === RowKind.load) values[offset + Field.loads]!++;
    if (kind[row] !== RowKind.read) continue;
    if (values[offset + Field.reads]!++ === 0 || timestamp[row]! >= values[offset + Field.lastReadTimestamp]!) {
      values[offset + Field.lastReadTimestamp] = timestamp[row]!;
      values[offset + Field.lastReadActor] = actor[row]!;
    }
    values[offset + Field.subagentReads]! += isSubagent[actor[row]!]!;
    values[offset + clientFields[actor[row]!]!]!++;
    if (flags[row]! & RowFlag.unconfirmed) values[offset + clientFields[actor[row]!]! + 1]!++;
    const ageMs = dayStart - timestamp[row]!;
    const ageDays = Math.ceil(ageMs / DAY_MS);
    if (ageMs < 0 || ageDays === 7 || ageDays === 30 || ageDays === 90) boundaryRows.push(row);
    else addReadByAge(values, offset, ageMs);
  }

  const baseCount = base?.boundaryTimestamps.length ?? 0;
  const boundarySubjectIds = extendArray(Uint32Array, base?.boundarySubjectIds, baseCount + boundaryRows.length);
  const boundaryTimestamps = extendArray(Float64Array, base?.boundaryTimestamps, baseCount + boundaryRows.length);
  boundaryRows.forEach((row, index) => {
    boundarySubjectIds[baseCount + index] = subjectIds[row]!;
    boundaryTimestamps[baseCount + index] = timestamp[row]!;
  });
  const paths = [...subjects.strings];
  return { dayStart, rowCount, paths, actors, clients, values, boundarySubjectIds, boundaryTimestamps };
}

/** Computes each doc's counts and heat at `now`, which is in the day of `sums`. A later read has age 0. */
export function computeDocUsage(
  sums: DailyDocSums,
  now: number,
  pathFilter?: ReadonlySet<string>,
): Map<string, DocUsage> {
  const { paths, actors, clients, boundarySubjectIds, boundaryTimestamps } = sums;
  const [values, stride, decay] = [sums.values.slice(), getStride(clients), computeDecay(now - sums.dayStart)];
  for (let offset = 0; offset < values.length; offset += stride) values[offset + Field.heat]! *= decay;
  for (let index = 0; index < boundaryTimestamps.length; index++)
    addReadByAge(values, boundarySubjectIds[index]! * stride, Math.max(0, now - boundaryTimestamps[index]!));

  const getCountsByClient = (offset: number) => {
    const entries: [string, number][] = [];
    for (let index = 0; index < clients.length; index++)
      if (values[offset + 2 * index]! > 0) entries.push([clients[index]!, values[offset + 2 * index]!]);
    return Object.fromEntries(entries);
  };
  const usage = new Map<string, DocUsage>();
  paths.forEach((path, id) => {
    const offset = id * stride;
    const reads = values[offset + Field.reads]!;
    const mentions = values[offset + Field.mentions]!;
    const loads = values[offset + Field.loads]!;
    if (reads + mentions + loads === 0 || pathFilter?.has(path) === false) return;
    const lastReader = reads > 0 ? actors[values[offset + Field.lastReadActor]!] : undefined;
    usage.set(path, {
      reads,
      mentions,
      loads,
      subagentReads: values[offset + Field.subagentReads]!,
      // The summation order depends on the sync order; rounding makes the result independent of it.
      heat: Number(values[offset + Field.heat]!.toPrecision(10)),
      reads7d: values[offset + Field.reads7d]!,
      reads30d: values[offset + Field.reads30d]!,
      reads90d: values[offset + Field.reads90d]!,
      readsByClient: getCountsByClient(offset + Field.firstClientCount),
      unconfirmedReadsByClient: getCountsByClient(offset + Field.firstClientCount + 1),
      lastRead: lastReader && {
        at: values[offset + Field.lastReadTimestamp]!,
        client: lastReader.client,
        subagent: lastReader.subagent,
      },
    });
  });
  return usage;
}
