import { describe, expect, test } from 'vitest';
import * as codexParser from '../../../src/core/clients/codex/parser';
import { RolloutBuilder } from '../../support/rollout-builder';
import { Sandbox } from '../../support/sandbox';
import { createLogReader } from './support';

const DOC_A = '# Alpha\n\n---\nFirst doc.\n';
const DOC_B = '# Beta\nSecond doc.\n';
const MISSING_FILE_ERROR = 'cat: docs/no.md: No such file or directory\n';
const [READ_A, READ_B] = ['read docs/a.md 1-4 of 4', 'read docs/b.md 1-2 of 2'];
const sandbox = new Sandbox();
const { readLogs, describeEvents, listReadPaths } = createLogReader(codexParser, '/p', {
  'docs/a.md': DOC_A,
  'docs/b.md': DOC_B,
});
const createRollout = () => new RolloutBuilder(sandbox, '/p');
const formatExecResult = (output: string, exit_code = 0) => JSON.stringify({ chunk_id: '1', exit_code, output });
const CAT_A = 'await tools.exec_command({cmd: "cat docs/a.md"})';
const CAT_B = 'await tools.exec_command({cmd: "cat docs/b.md"})';

describe('without command records', () => {
  test.each([
    [
      'literals',
      `const r = await tools.exec_command({"cmd":"sed -n '1,220p' a.md","workdir":"/p/docs"});\ntext(r.output); text((${CAT_B}).output)`,
      [DOC_A, DOC_B],
    ],
    [
      'map and Promise.all',
      'const rs = await Promise.all(["a", "b"].map(f => tools.exec_command({cmd: `cat docs/${f}.md`}))); rs.forEach(r => text(r.output));',
      [DOC_A, DOC_B],
    ],
    [
      'for-of with headings',
      'for (const f of ["docs/a.md", "docs/no.md", "docs/b.md"]) { const {output} = await tools.exec_command({cmd: "cat " + JSON.stringify(f)}); text(`== ${f}\\n${output}`); }',
      [`== docs/a.md\n${DOC_A}`, `== docs/no.md\n${MISSING_FILE_ERROR}`, `== docs/b.md\n${DOC_B}`],
    ],
    [
      'a counted loop',
      'const cmds = ["cat docs/a.md", "cat docs/b.md"], out = []; for (let i = 0; i < cmds.length; i++) out.push((await tools.exec_command({cmd: cmds[i]})).output); text(out.join("\\n---\\n"));',
      [`${DOC_A}\n---\n${DOC_B}`],
    ],
    [
      'a helper and a spread',
      'const base = {workdir: "/p/docs"}; const [a, b] = await Promise.all([run("cat a.md"), run("cat b.md")]); text(a + b); async function run(cmd) { return (await tools.shell_command({...base, command: cmd})).output.trim(); }',
      [DOC_A.trim() + DOC_B.trim()],
    ],
    [
      'a tool destructured from `tools`, and a stored result',
      `const {exec_command: run} = tools; text((await run({cmd: "cat docs/a.md"})).output); store("b", ${CAT_B}); text(load("b").output)`,
      [DOC_A, DOC_B],
    ],
    [
      'whole results',
      `text(${CAT_A}); text(JSON.stringify(${CAT_B}))`,
      [formatExecResult(DOC_A), formatExecResult(DOC_B)],
    ],
    [
      'one object of results',
      `const a = ${CAT_A}, b = ${CAT_B}; text(JSON.stringify({a, b}))`,
      [`{"a":${formatExecResult(DOC_A)},"b":${formatExecResult(DOC_B)}}`],
    ],
    [
      'one object of outputs',
      `const a = ${CAT_A}, b = ${CAT_B}; text({a: a.output, b: b.output})`,
      [JSON.stringify({ a: DOC_A, b: DOC_B })],
    ],
    [
      'entries and allSettled',
      'const rs = await Promise.allSettled(Object.entries({a: "docs/a.md", b: "docs/b.md"}).map(async ([k, f]) => ({k, r: await tools.exec_command({cmd: String.raw`cat ${f}`})}))); for (const s of rs) text(s.value.r.output);',
      [DOC_A, DOC_B],
    ],
    [
      'a branch on the exit code',
      `const r = ${CAT_A}; if (r.exit_code !== 0) { text("failed"); return; } text(r.output ?? ""); try { text((${CAT_B}).output) } catch {}`,
      [DOC_A, DOC_B],
    ],
  ])('two reads from %s', (_, source, printedOutput) => {
    expect(readLogs(createRollout().addScript(source, ...printedOutput))).toMatchObject({
      eventDescriptions: [READ_A, READ_B],
      skipped: [],
    });
  });

  test.each([
    ['is never printed', `${CAT_A}; text("ok")`, 'ok'],
    ['is only measured', `const r = ${CAT_A}; text(r.exit_code + " " + r.output.length)`, '0 25'],
    ['is in a comment or a string', `// ${CAT_A}\ntext('${CAT_A}')`, CAT_A],
    ['is in a branch not taken', `if (false) text(${CAT_A}); text("ok")`, 'ok'],
    ['is in a function never called', `const f = async () => text(${CAT_A}); text("ok")`, 'ok'],
    ['fails', 'text(await tools.exec_command({cmd: "cat docs/no.md"}))', formatExecResult(MISSING_FILE_ERROR, 1)],
  ])('no read from a command that %s', (_, source, printedOutput) => {
    expect(readLogs(createRollout().addScript(source, printedOutput))).toMatchObject({
      eventDescriptions: [],
      skipped: [],
    });
  });

  test('the output can be one string', () => {
    expect(
      describeEvents(
        createRollout()
          .startScript(`text((${CAT_A}).output)`)
          .addToolOutput(`Script completed\nWall time 0.1 seconds\nOutput:\n${DOC_A}`),
      ),
    ).toEqual([READ_A]);
  });

  test('two line ranges of a doc are merged into one read', () => {
    const source = 'for (const n of [1, 4]) text((await tools.exec_command({cmd: `sed -n ${n}p docs/a.md`})).output)';
    expect(describeEvents(createRollout().addScript(source, '# Alpha\n', 'First doc.\n'))).toEqual([
      'read docs/a.md 1-1,4-4 of 4',
    ]);
  });

  test('a failed script yields reads for the output printed before the error', () => {
    const source = `text((${CAT_A}).output); oops(); text((${CAT_B}).output)`;
    const error = 'Script error:\nReferenceError: oops is not defined';
    expect(describeEvents(createRollout().startScript(source).endScript([DOC_A, error], 'Script failed'))).toEqual([
      READ_A,
    ]);
    expect(describeEvents(createRollout().startScript(source).endScript([error], 'Script failed'))).toEqual([]);
  });

  test('a running script is completed by a wait call', () => {
    const session = createRollout().startScript(`text((${CAT_A}).output); text((${CAT_B}).output)`);
    expect(describeEvents(session.endScript([DOC_A], 'Script running with cell ID 3'))).toEqual([READ_A]);
    expect(describeEvents(session.addToolCall('wait', { cell_id: '3' }).endScript([DOC_B]))).toEqual([READ_A, READ_B]);
  });

  test('the output determines which branch was taken', () => {
    const source = `const r = ${CAT_A}; if (r.exit_code === 0) text(r.output); else text((${CAT_B}).output)`;
    expect(describeEvents(createRollout().addScript(source, DOC_A))).toEqual([READ_A]);
  });

  test('a script that polls its command', () => {
    const source = `let r = ${CAT_A}; while (r.session_id) r = await tools.write_stdin({session_id: r.session_id}); text(r.output)`;
    expect(describeEvents(createRollout().addScript(source, DOC_A))).toEqual([READ_A]);
  });

  test('a tool whose output has a header', () => {
    const source = 'text(await tools.shell_command({command: "cat docs/a.md; npm test"}))';
    expect(
      describeEvents(createRollout().addScript(source, `Exit code: 1\nWall time: 1 seconds\nOutput:\n${DOC_A}`)),
    ).toEqual([READ_A, 'test failed']);
  });

  test('an MCP read', () => {
    const source = 'text(await tools.mcp__fs__read_text_file({path: "docs/a.md"}))';
    const formatMcpResult = (isError: boolean) => JSON.stringify({ content: [{ type: 'text', text: DOC_A }], isError });
    expect(describeEvents(createRollout().addScript(source, formatMcpResult(false)))).toEqual([READ_A]);
    expect(describeEvents(createRollout().addScript(source, formatMcpResult(true)))).toEqual([]);
  });

  test('patches and test results', () => {
    const source =
      'await tools.apply_patch("*** Begin Patch\\n*** Add File: c.md\\n+x\\n*** End Patch"); text(await tools.exec_command({cmd: "npm test"}))';
    expect(describeEvents(createRollout().addScript(source, formatExecResult('1 failed', 1)))).toEqual([
      'edit c.md',
      'test failed',
    ]);
  });

  test.each([
    ['takes a command from an output', `text(await tools.exec_command({cmd: (${CAT_A}).output}))`],
    ['loops infinitely', 'for (let i = 0; i >= 0; i++) {}'],
    ['recurses infinitely', 'const f = () => f(); f()'],
    ['doubles a string repeatedly', 'let s = "ab"; for (let i = 0; i < 99; i++) s += s'],
    ['is not JavaScript', 'cat docs/a.md'],
  ])('a script that %s is reported', (_, source) => {
    expect(readLogs(createRollout().addScript(source, 'ok'))).toMatchObject({
      eventDescriptions: [],
      skipped: ['script commands cannot be determined by static analysis'],
    });
  });
});

describe('with command records', () => {
  const createRolloutWithExecutions = () =>
    createRollout()
      .startScript('text(await work())')
      .addExecution('cat docs/a.md', DOC_A)
      .addExecution('cat docs/b.md', DOC_B);

  test('only printed output counts as read, in any format', () => {
    expect(describeEvents(createRolloutWithExecutions().endScript([formatExecResult(DOC_A), `b: ${DOC_B}`]))).toEqual([
      READ_A,
      READ_B,
    ]);
    expect(listReadPaths(createRolloutWithExecutions().endScript([DOC_B.slice(0, 10)]))).toEqual(['docs/b.md']);
  });

  test('a line shared by a printed and an unprinted doc is not a read of the unprinted doc', () => {
    const session = createRollout()
      .startScript('text(await work())')
      .addExecution('cat docs/a.md', DOC_A)
      .addExecution('cat docs/b.md', `${DOC_B}First doc.\n`);
    expect(listReadPaths(session.endScript([DOC_A]))).toEqual(['docs/a.md']);
  });

  test('a command that outlives its script is not read twice', () => {
    const command = 'cat docs/a.md && npm test';
    const session = createRollout().addScript(`text((await tools.exec_command({cmd: "${command}"})).output)`, DOC_A);
    expect(describeEvents(session.addExecution(command, `${DOC_A}ok\n`, { duration: { secs: 40 } }))).toEqual([
      READ_A,
      'test passed',
    ]);
  });
});

test.each([
  [
    'const files = {"docs/a.md": 1}; for (const f in files) text((await tools.exec_command({cmd: `cat ${f}`})).output);',
    DOC_A,
    [READ_A],
  ],
  [`const r = ${CAT_A}; switch (r.exit_code) { case 0: text(r.output); break; default: break; }`, DOC_A, [READ_A]],
  [`const r = ${CAT_A}; text(/doc/.test(r.output));`, 'true', []],
])('%s', (source, printedOutput, expected) =>
  expect(describeEvents(createRollout().addScript(source, printedOutput))).toEqual(expected),
);
