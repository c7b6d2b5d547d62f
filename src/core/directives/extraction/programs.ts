const createSet = (names: string) => new Set(names.trim().split(/\s+/));

/** Program names that are not English words or common identifiers, so that they are commands even without backticks. */
export const DISTINCT_PROGRAMS = createSet(`
  npm npx pnpm pnpx yarn bun bunx deno tsc ts-node eslint prettier biome oxlint jest vitest nx lerna
  pip pip3 pipx pipenv poetry conda uv uvx pytest mypy pyright ruff flake8 isort prek pylint tox virtualenv
  cargo rustc rustfmt gofmt golangci-lint mvn gradle dotnet xcodebuild swiftlint swiftformat cmake bazel rubocop rspec
  git gh jj docker-compose podman kubectl terraform sudo rm pkill killall grep rg sed awk curl wget apt-get
`);

/** Program names that are commands only in a code span. */
const OTHER_PROGRAMS = createSet(`
  node python python3 go make just mise docker helm brew apt composer php ruby bundle rake rails mix swift flutter dart
  black turbo nox pre-commit prisma drizzle-kit alembic wrangler vercel supabase firebase aws gcloud az psql ssh chmod
  bash sh zsh pwsh powershell cat ls cd fd ag nix tsgo webpack esbuild oxfmt zig sbt ctest clang-format phpunit mocha playwright
  ln staticcheck goimports gofumpt govulncheck shellcheck markdownlint stylelint phpstan pint hatch pdm pixi ty typos
`);

/** Program names that are also identifiers or file types, and are commands only with arguments. */
const AMBIGUOUS_PROGRAMS = createSet('find kill sleep task next vite tsx expo ng head tail echo mv cp');

/** Libraries that projects replace with another, so that "do not use `name`" prohibits their import. */
export const LIBRARIES = createSet(`
  lodash underscore moment dayjs date-fns axios node-fetch jquery redux enzyme styled-components express dotenv ws pg
  ioredis better-sqlite3 execa chalk uuid yup requests aiohttp urllib unittest pytz pandas argparse
`);

/** Matches a command of a package manager or its launcher. A project normally uses one for each language. */
export const PACKAGE_TOOL_PATTERN = /^(?:npm|npx|pnpm|pnpx|yarn|bun|bunx|pip3?|pipenv|poetry|conda|uv|uvx)(?= |$)/;

export const isKnownProgram = (name: string, hasArguments: boolean): boolean =>
  DISTINCT_PROGRAMS.has(name) || OTHER_PROGRAMS.has(name) || (hasArguments && AMBIGUOUS_PROGRAMS.has(name));
