/** Lists every field of the JSON `value` as a sorted line `path: type`. Array items share the path `name[]`. */
export function describeShape(value: unknown): string {
  const typesByPath = new Map<string, Set<string>>();
  const visit = (node: unknown, path: string) => {
    if (node && typeof node === 'object' && Object.keys(node).length > 0) {
      for (const [key, child] of Object.entries(node))
        visit(child, Array.isArray(node) ? `${path}[]` : `${path}.${key}`);
      return;
    }
    const type = node === null || typeof node === 'object' ? JSON.stringify(node) : typeof node;
    typesByPath.set(path, (typesByPath.get(path) ?? new Set<string>()).add(type));
  };
  visit(value, '');
  const lines = [...typesByPath].map(([path, types]) => `${path}: ${[...types].sort().join(' | ')}\n`);
  return lines.sort().join('');
}
