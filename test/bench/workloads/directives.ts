const TEMPLATES = [
  (name: string) => `Never use \`yarn add ${name}\`.`,
  (name: string) => `Never edit \`${name}/generated/\`.`,
  (name: string) => `Run \`npm run lint:${name}\` before every commit.`,
  (name: string) => `After editing \`${name}/*.proto\`, run \`make ${name}\`.`,
  (name: string) => `Before editing \`src/${name}/\`, read \`docs/${name}.md\`.`,
];

/** Returns an instruction file with `count` directives of several types. */
export function formatDirectives(count: number): string {
  const lines = Array.from(
    { length: count },
    (_, index) => `- ${TEMPLATES[index % TEMPLATES.length]!(`part${index}`)}\n`,
  );
  return `# Rules\n\n${lines.join('')}`;
}
