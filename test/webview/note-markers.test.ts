import { expect, test } from 'vitest';
import { computeNoteMarkers } from '../../src/webview/insights/note-markers';

test.each([
  { name: 'distant notes have a marker each', positions: [50, 100], labels: ['1', '2'] },
  { name: 'notes of one day share a marker', positions: [50, 100, 100, 103, 200], labels: ['1', '2–4', '5'] },
  { name: 'a widened marker absorbs its neighbour', positions: [78, 100, 100], labels: ['1–3'] },
  { name: 'a marker shifted from the edge absorbs its neighbour', positions: [277, 300], labels: ['1–2'] },
])('$name', ({ positions, labels }) => {
  const notes = positions.map((x, index) => ({ x, number: index + 1, text: '' }));
  expect(computeNoteMarkers(notes, 300).map(({ label }) => label)).toEqual(labels);
});
