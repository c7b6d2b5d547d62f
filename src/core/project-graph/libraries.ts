import { foldCaseAndAccents } from '../text/words';
import { memoize } from '../util/collections';
import type { Library } from './node';

const TARGET_STACK_SIZE = 12;

/**
 * Package names by framework display name. Frameworks precede other dependencies in a stack. A trailing `*` matches any
 * suffix.
 */
const FRAMEWORKS: Record<string, string> = {
  'Next.js': 'next', Nuxt: 'nuxt', React: 'react', 'React Native': 'react-native', Expo: 'expo', Vue: 'vue',
  Angular: '@angular/*', Svelte: 'svelte', SvelteKit: '@sveltejs/kit', Astro: 'astro', Remix: '@remix-run/*',
  Preact: 'preact', Electron: 'electron', Express: 'express', Fastify: 'fastify', NestJS: '@nestjs/*', Hono: 'hono',
  Tailwind: 'tailwindcss @tailwindcss/*', Prisma: 'prisma @prisma/*', Drizzle: 'drizzle-orm', Vite: 'vite',
  Vitest: 'vitest', Jest: 'jest', Playwright: 'playwright playwright-core @playwright/*', GraphQL: 'graphql',
  Django: 'django', Flask: 'flask', FastAPI: 'fastapi', SQLAlchemy: 'sqlalchemy', Pydantic: 'pydantic',
  Celery: 'celery', PyTorch: 'torch', TensorFlow: 'tensorflow', NumPy: 'numpy', pandas: 'pandas', pytest: 'pytest',
  Tokio: 'tokio', Axum: 'axum', 'Actix Web': 'actix-web', Serde: 'serde', Tauri: 'tauri', Bevy: 'bevy',
  Gin: 'github.com/gin-gonic/gin', Echo: 'github.com/labstack/echo*', Cobra: 'github.com/spf13/cobra',
  GORM: 'gorm.io/*', gRPC: 'google.golang.org/grpc grpcio io.grpc:*',
  SwiftUI: 'swiftui', SwiftData: 'swiftdata', 'Core Data': 'coredata', UIKit: 'uikit', Vapor: 'vapor',
  'Spring Boot': 'org.springframework.boot*', Quarkus: 'io.quarkus*', Ktor: 'io.ktor*', Hibernate: 'org.hibernate*',
  'Jetpack Compose': 'androidx.compose*', JUnit: 'junit:* org.junit*',
  Rails: 'rails', Sinatra: 'sinatra', Sidekiq: 'sidekiq', RSpec: 'rspec rspec-*',
  'ASP.NET Core': 'microsoft.aspnetcore.*', 'Entity Framework Core': 'microsoft.entityframeworkcore*', xUnit: 'xunit',
}; // prettier-ignore

const FRAMEWORK_PACKAGES = Object.entries(FRAMEWORKS).flatMap(([displayName, names]) =>
  names.split(' ').map((name) => ({ displayName, name })),
);

/** Alternative names of languages and frameworks, mapped to their canonical keys. */
const KEY_ALIASES: Record<string, string> = {
  golang: 'go', csharp: 'c#', fsharp: 'f#', ts: 'typescript', js: 'javascript', npm: 'node',
  postgresql: 'postgres', spring: 'springboot', rubyonrails: 'rails', aspnet: 'aspnetcore', efcore: 'entityframeworkcore',
}; // prettier-ignore

/** Maps the key of a driver library to the service that it connects to, where their names differ. */
const SERVICE_BY_DRIVER: Record<string, string> = {
  ioredis: 'redis', jedis: 'redis', pg: 'postgres', pgx: 'postgres', pq: 'postgres', npgsql: 'postgres',
  psycopg: 'postgres', psycopg2: 'postgres', psycopg2binary: 'postgres', asyncpg: 'postgres', mysql2: 'mysql',
  pymysql: 'mysql', mongoose: 'mongodb', pymongo: 'mongodb', sqlite3: 'sqlite', bettersqlite3: 'sqlite',
  rusqlite: 'sqlite', amqplib: 'rabbitmq', pika: 'rabbitmq',
}; // prettier-ignore

const findFrameworkName = memoize((library: string): string | undefined => {
  const lowercaseName = library.toLowerCase();
  return FRAMEWORK_PACKAGES.find(({ name }) =>
    name.endsWith('*') ? lowercaseName.startsWith(name.slice(0, -1)) : lowercaseName === name,
  )?.displayName;
});

export const getLibraryDisplayName = (library: string): string => findFrameworkName(library) ?? library;

/**
 * Returns the languages and known frameworks, followed by other runtime dependencies up to `TARGET_STACK_SIZE` names.
 */
export function computeTechStack(libraries: Library[]): string[] {
  const listDisplayNames = (predicate: (library: Library) => unknown) =>
    libraries.filter(predicate).map(({ name }) => getLibraryDisplayName(name));
  const primaryNames = new Set([
    ...listDisplayNames(({ kind }) => kind === 'language'),
    ...listDisplayNames(({ name }) => findFrameworkName(name)),
  ]);
  const allNames = new Set([...primaryNames, ...listDisplayNames(({ kind }) => kind === 'runtime')]);
  return [...allNames].slice(0, Math.max(primaryNames.size, TARGET_STACK_SIZE));
}

/** Normalizes `name`: `Next.js`, `nextjs` and `next` share a key, as do `SwiftData` and `swift data`. */
function toLibraryKey(name: string): string {
  // Without its dot, .NET would have the same key as Go's `x/net`.
  const key = foldCaseAndAccents(name)
    .replace(/^\./, 'dot')
    .replace(/[^\p{L}\p{N}#+]|(?<=...)js$/gu, '');
  return Object.hasOwn(KEY_ALIASES, key) ? KEY_ALIASES[key]! : key;
}

/** Returns the keys that match a package: its full name and its identifying parts (scope, group or repository). */
const listLibraryKeys = memoize((library: string): string[] => {
  const scope = /^@(?!types\/)([^/]+)\//.exec(library)?.[1];
  const lastSegment = library
    .replace(/\/v\d+$/, '')
    .split(/[/:]/)
    .at(-1)!;
  const group = /([\w-]+):/.exec(library)?.[1];
  const vendor = /^([A-Z]\w+)\.[A-Z]/.exec(library)?.[1];
  const names = [
    library,
    getLibraryDisplayName(library),
    scope ?? lastSegment.replace(/^go-|-go$|\.swift$/, ''),
    group,
    vendor,
  ];
  const keys = [...names, library.startsWith('@') ? undefined : lastSegment].flatMap((name) =>
    name ? toLibraryKey(name) : [],
  );
  return keys.flatMap((key) => (Object.hasOwn(SERVICE_BY_DRIVER, key) ? [key, SERVICE_BY_DRIVER[key]!] : key));
});

/** Finds the library that `requestedName` refers to. Whole keys are compared, so `react` does not match `preact`. */
export function findLibrary(libraries: Library[], requestedName: string): Library | undefined {
  const key = toLibraryKey(requestedName);
  const candidates = libraries.filter(({ name }) => listLibraryKeys(name).includes(key));
  return candidates.find(({ name }) => toLibraryKey(name) === key) ?? candidates[0];
}
