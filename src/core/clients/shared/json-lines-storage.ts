import { basename } from 'node:path';
import {
  listCursorSkips,
  readJsonLinesIncrementally,
  readRecordsUntil,
  type JsonLinesCursor,
  type RecordReader,
} from '../../log-formats/json-lines';
import { iterateSampledRecords } from '../../log-formats/json-lines-sample';
import { withLogFile } from '../../log-formats/log-file';
import type { Message, Step } from '../../model/events';
import { formatErrorMessage } from '../../util/errors';
import type { JsonObject } from '../../util/json';
import type {
  LogOrigin,
  ReadRequest,
  ReadResult,
  SessionListing,
  SessionStorage,
  StepRequest,
} from './session-storage';
import { isUnknownNameReason, shouldReportUnknownName } from './skip-list';

/** Describes a client that appends each session to its own JSON Lines file. */
export interface JsonLinesFormat {
  isLogFileName(fileName: string): boolean;
  /**
   * Sets the fields of `origin` that `record`, from the start of `file`, provides. Called until `cwd` and `session` are
   * set.
   */
  readOrigin(record: JsonObject, origin: Partial<LogOrigin>, file: string): void;
  getTimestamp(record: JsonObject): number | undefined;
  /** Whether the client writes `record` even if no request is sent to the model. */
  isClientGeneratedRecord(record: JsonObject): boolean;
  loadParser(): Promise<JsonLinesParser | JsonLinesActionParser>;
}

export interface JsonLinesParser {
  createStepReader(logContext: StepLogContext, checkpoint?: unknown): RecordReader;
  createMessageReader(logContext: LogContext<Message>, checkpoint?: unknown): RecordReader;
  /** Returns the output of each failed tool call in `record`, by call id. Two records can describe the same call. */
  extractToolErrors(record: JsonObject): [id: string, output: string][];
}

/** A parser that produces steps, messages and tool errors in one pass, with a `StepBuilder`. */
export interface JsonLinesActionParser {
  createActionReader(logContext: ActionLogContext, checkpoint?: unknown): RecordReader;
}

export interface ActionLogContext extends Omit<LogContext<never>, 'emit'> {
  request: ReadRequest;
}

export interface LogContext<T> {
  file: string;
  emit(item: T): void;
  /** Reports that the current line cannot be parsed. `reason` must not quote the line. */
  reportSkipped: (reason: string) => void;
}

export type StepLogContext = LogContext<Step> & StepRequest;

type Checkpoint = [steps?: unknown, messages?: unknown, callerState?: unknown, reportedReasons?: string[]];

export function createJsonLinesStorage(format: JsonLinesFormat): SessionStorage {
  let parserPromise: ReturnType<JsonLinesFormat['loadParser']> | undefined;
  return {
    getStorePath: (path) => (format.isLogFileName(basename(path)) ? path : undefined),
    listSessions: (file) => listSessions(format, file),

    async readSession({ file }, request) {
      const parser = await (parserPromise ??= format.loadParser());
      const createReader = (reportSkipped: (reason: string) => void, checkpoint?: unknown) =>
        'createActionReader' in parser
          ? createActionRequestReader(parser, { file, request, reportSkipped }, checkpoint as Checkpoint | undefined)
          : createRequestReader(format, parser, request, { file, reportSkipped }, checkpoint as Checkpoint | undefined);
      // A sample can start between a tool call and its result, which would produce spurious diagnostics, so they are
      // discarded.
      if (request.isSample)
        return readSample(
          format,
          file,
          createReader(() => {}),
        );
      const cursor = readJsonLinesIncrementally(file, request.cursor as JsonLinesCursor | undefined, createReader);
      return { cursor, skipped: listCursorSkips(cursor), hasFailed: cursor.fileVersion === '' };
    },

    listRecordTimestamps({ file }) {
      const timestamps = new Set<number>();
      readRecordsUntil(file, (record) => {
        const timestamp = format.getTimestamp(record);
        if (timestamp !== undefined) timestamps.add(timestamp);
        return false;
      });
      return timestamps;
    },

    isIdle(file) {
      let isIdle = true;
      const skippedLines = readRecordsUntil(file, (record) => !(isIdle = format.isClientGeneratedRecord(record)));
      return isIdle && skippedLines.length === 0;
    },
  };
}

function listSessions(format: JsonLinesFormat, file: string): SessionListing {
  const origin: Partial<LogOrigin> = {};
  let startedAt: number | undefined;
  const isOriginComplete = () => origin.cwd !== undefined && origin.session !== undefined;
  const skippedLines = readRecordsUntil(file, (record) => {
    startedAt ??= format.getTimestamp(record);
    format.readOrigin(record, origin, file);
    return isOriginComplete();
  });
  return isOriginComplete()
    ? { sessions: [{ key: '', origin: origin as LogOrigin, startedAt }] }
    : { sessions: [], problem: skippedLines[0]?.reason };
}

/** Combines the readers of the kinds of items that `request` asks for. */
function createRequestReader(
  format: JsonLinesFormat,
  parser: JsonLinesParser,
  { steps, onMessage, onToolError, isDone, callerState }: ReadRequest,
  logContext: Omit<LogContext<never>, 'emit'>,
  checkpoint: Checkpoint | undefined,
) {
  const stepReader = steps && parser.createStepReader({ ...logContext, ...steps }, checkpoint?.[0]);
  const messageReader = onMessage && parser.createMessageReader({ ...logContext, emit: onMessage }, checkpoint?.[1]);
  if (checkpoint) callerState?.restore(checkpoint[2]);
  let timestamp: number | undefined;
  return {
    isDone,
    read(record: JsonObject) {
      stepReader?.read(record);
      messageReader?.read(record);
      if (!onToolError) return;
      timestamp = format.getTimestamp(record) ?? timestamp;
      if (timestamp === undefined) return;
      for (const [id, output] of parser.extractToolErrors(record)) onToolError({ id, timestamp, output });
    },
    getCheckpoint(): Checkpoint | undefined {
      const stepCheckpoint = stepReader ? stepReader.getCheckpoint() : null;
      const messageCheckpoint = messageReader ? messageReader.getCheckpoint() : null;
      if (stepCheckpoint === undefined || messageCheckpoint === undefined) return undefined;
      return [stepCheckpoint, messageCheckpoint, callerState?.save()];
    },
  };
}

function createActionRequestReader(
  parser: JsonLinesActionParser,
  logContext: ActionLogContext,
  checkpoint: Checkpoint | undefined,
) {
  const { isDone, callerState } = logContext.request;
  let reportedReasons = checkpoint?.[3] ?? [];
  const reportSkipped = (reason: string) => {
    if (isUnknownNameReason(reason)) {
      if (!shouldReportUnknownName(reason, reportedReasons)) return;
      reportedReasons = [...reportedReasons, reason];
    }
    logContext.reportSkipped(reason);
  };
  const reader = parser.createActionReader({ ...logContext, reportSkipped }, checkpoint?.[0]);
  if (checkpoint) callerState?.restore(checkpoint[2]);
  return {
    isDone,
    read: (record: JsonObject) => reader.read(record),
    getCheckpoint(): Checkpoint | undefined {
      const readerCheckpoint = reader.getCheckpoint();
      return readerCheckpoint === undefined
        ? undefined
        : [readerCheckpoint, null, callerState?.save(), reportedReasons];
    },
  };
}

function readSample(format: JsonLinesFormat, file: string, reader: RecordReader): ReadResult {
  const result: ReadResult = { cursor: undefined, skipped: [], hasFailed: false };
  try {
    withLogFile(file, (log) => {
      for (const record of iterateSampledRecords(log)) {
        reader.read(record);
        const timestamp = format.getTimestamp(record);
        if (timestamp !== undefined) result.lastTimestamp = Math.max(result.lastTimestamp ?? timestamp, timestamp);
      }
    });
    return result;
  } catch (error) {
    const reason = `cannot be read: ${formatErrorMessage(error)}`;
    return { ...result, skipped: [{ line: null, reason }], hasFailed: true };
  }
}
