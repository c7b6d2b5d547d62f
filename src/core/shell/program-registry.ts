import { BUILTINS } from './bash/builtins';
import { AWK_PROGRAMS } from './programs/awk';
import { FILE_LISTING_PROGRAMS } from './programs/file-listing';
import { FILE_WRITING_PROGRAMS } from './programs/file-writing';
import { FILTER_PROGRAMS } from './programs/filters';
import { FIND_PROGRAMS } from './programs/find';
import { runGenericProgram } from './programs/generic-program';
import { runGit } from './programs/git';
import { GREP_PROGRAMS } from './programs/grep';
import { HEAD_TAIL_PROGRAMS } from './programs/head-tail';
import { SED_PROGRAMS } from './programs/sed';
import type { Program } from './runtime/shell';
import { WRAPPER_PROGRAMS } from './wrapper-programs';

const PROGRAM_TABLES = [
  BUILTINS,
  FILTER_PROGRAMS,
  HEAD_TAIL_PROGRAMS,
  SED_PROGRAMS,
  AWK_PROGRAMS,
  GREP_PROGRAMS,
  FIND_PROGRAMS,
  FILE_LISTING_PROGRAMS,
  FILE_WRITING_PROGRAMS,
  WRAPPER_PROGRAMS,
  { git: runGit },
];
const PROGRAMS = new Map(PROGRAM_TABLES.flatMap((table) => Object.entries<Program>(table)));

export const findProgram = (name: string): Program => PROGRAMS.get(name) ?? runGenericProgram;
