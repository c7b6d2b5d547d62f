const MARKER_GAP_PX = 2;
const CHARACTER_WIDTH_PX = 7;
const MARKER_PADDING_PX = 11;

/** A note's 1-based position on the timeline, and the x coordinate of its timestamp. */
export interface PositionedNote {
  number: number;
  text: string;
  x: number;
}

/** The marker of one note, or of consecutive notes whose own markers would overlap. `x` is its centre. */
export interface NoteMarker {
  notes: PositionedNote[];
  label: string;
  x: number;
  width: number;
}

/** `notes` must be sorted by ascending `x`. No marker extends beyond `maxX`. */
export function computeNoteMarkers(notes: PositionedNote[], maxX: number): NoteMarker[] {
  const markers: NoteMarker[] = [];
  for (const note of notes) {
    let marker = createMarker([note], maxX);
    while (markers.length > 0 && areOverlapping(markers.at(-1)!, marker))
      marker = createMarker([...markers.pop()!.notes, ...marker.notes], maxX);
    markers.push(marker);
  }
  return markers;
}

function createMarker(notes: PositionedNote[], maxX: number): NoteMarker {
  const [first, last] = [notes[0]!, notes.at(-1)!];
  const label = first === last ? String(first.number) : `${first.number}–${last.number}`;
  const width = MARKER_PADDING_PX + CHARACTER_WIDTH_PX * label.length;
  return { notes, label, width, x: Math.min((first.x + last.x) / 2, maxX - width / 2) };
}

const areOverlapping = (left: NoteMarker, right: NoteMarker) =>
  right.x - left.x < (left.width + right.width) / 2 + MARKER_GAP_PX;
