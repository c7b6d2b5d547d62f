// Claude Code runs `statusline` on every update, so that command skips loading the argument parser.
const isStatusLine = process.argv.length === 3 && process.argv[2] === 'statusline';
void (isStatusLine
  ? import('./commands/statusline').then(({ printStatusLine }) => printStatusLine())
  : import('./main').then(({ main }) => main()));
