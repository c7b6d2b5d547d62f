import { compareByTaskCount, type TaskSet, type TaskSetMember, type TaskSets } from './task-sets';

const MIN_JACCARD_SIMILARITY = 0.6;
const MAX_CLUSTER_COUNT = 12;
/** Bounds the comparisons per set, which would otherwise grow with the number of tasks. */
const MAX_BUCKET_SIZE = 256;

/** Tasks that used nearly the same docs and skills. `docs` and `skills` are those of the most frequent set. */
export interface TaskCluster {
  docs: string[];
  skills: string[];
  tasks: number;
  /** Number of distinct sets in the cluster. */
  variants: number;
}

interface ClusterState extends TaskSet {
  /** Index of the set that created the cluster. */
  seedIndex: number;
  signature: number;
  variantCount: number;
}

/**
 * Assigns each set, most frequent first, to the oldest cluster whose seed set has a Jaccard similarity of at least
 * `MIN_JACCARD_SIMILARITY`, or else to a new cluster. Two similar sets must share one of their rarest members (prefix
 * filtering), so clusters are indexed only by those.
 */
export function computeClusters({ members, sets }: TaskSets): TaskCluster[] {
  const clusters: ClusterState[] = [];
  const buckets = members.map(() => new ClusterBucket());
  const lastComparedSetIndexes = new Int32Array(sets.length);

  sets.forEach((set, setIndex) => {
    const size = set.members.length;
    const rarestMembers = set.members.slice(0, size - Math.ceil(MIN_JACCARD_SIMILARITY * size) + 1);
    const signature = computeSignature(set.members);
    const maxDistance = Math.floor(size / MIN_JACCARD_SIMILARITY) - size;
    let matchingCluster: ClusterState | undefined;
    for (const member of rarestMembers) {
      for (const cluster of buckets[member]!.findCandidates(signature, maxDistance)) {
        if (
          lastComparedSetIndexes[cluster.seedIndex] === setIndex ||
          (matchingCluster && matchingCluster.seedIndex < cluster.seedIndex)
        )
          continue;
        lastComparedSetIndexes[cluster.seedIndex] = setIndex;
        if (areSimilar(set.members, cluster.members)) matchingCluster = cluster;
      }
    }
    if (!matchingCluster) {
      matchingCluster = { members: set.members, tasks: 0, seedIndex: setIndex, signature, variantCount: 0 };
      clusters.push(matchingCluster);
      for (const member of rarestMembers) buckets[member]!.add(matchingCluster);
    }
    matchingCluster.tasks += set.tasks;
    matchingCluster.variantCount++;
  });

  const listMemberNames = ({ members: memberIndexes }: ClusterState, kind: TaskSetMember['kind']) =>
    memberIndexes
      .flatMap((memberIndex) => (members[memberIndex]!.kind === kind ? [members[memberIndex]!.name] : []))
      .sort();
  return clusters
    .sort(compareByTaskCount)
    .slice(0, MAX_CLUSTER_COUNT)
    .map((cluster) => ({
      docs: listMemberNames(cluster, 'read'),
      skills: listMemberNames(cluster, 'skill'),
      tasks: cluster.tasks,
      variants: cluster.variantCount,
    }));
}

/**
 * The clusters indexed under one member. Their signatures are stored in a separate array for fast rejection of most
 * candidates.
 */
class ClusterBucket {
  private readonly clusters: ClusterState[] = [];
  private signatures: number[] = [];

  /**
   * A full bucket retains the half with the most tasks. Ties favor newer clusters, which have had less opportunity to
   * grow.
   */
  add(cluster: ClusterState): void {
    if (this.clusters.length === MAX_BUCKET_SIZE) {
      this.clusters.sort((a, b) => compareByTaskCount(a, b) || b.seedIndex - a.seedIndex).splice(MAX_BUCKET_SIZE / 2);
      this.signatures = this.clusters.map(({ signature }) => signature);
    }
    this.clusters.push(cluster);
    this.signatures.push(cluster.signature);
  }

  findCandidates(signature: number, maxDistance: number): ClusterState[] {
    const { signatures, clusters } = this;
    const candidates = [];
    for (let index = 0; index < signatures.length; index++) {
      if (countBits(signature ^ signatures[index]!) <= maxDistance) candidates.push(clusters[index]!);
    }
    return candidates;
  }
}

/**
 * Sets one bit per member. The Hamming distance of two signatures is a lower bound on the number of members in which
 * their sets differ.
 */
function computeSignature(members: number[]): number {
  return members.reduce((bits, member) => bits | (1 << (member % 30)), 0);
}

function countBits(bits: number): number {
  bits -= (bits >>> 1) & 0x55555555;
  bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
  return Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Intersects two ascending arrays, and stops as soon as too few elements remain to reach `requiredOverlap`. */
function areSimilar(a: number[], b: number[]): boolean {
  let requiredOverlap = Math.ceil(
    ((a.length + b.length) * MIN_JACCARD_SIMILARITY) / (1 + MIN_JACCARD_SIMILARITY) - 1e-9,
  );
  for (let i = 0, j = 0; requiredOverlap > 0 && requiredOverlap <= a.length - i && requiredOverlap <= b.length - j;) {
    const order = a[i]! - b[j]!;
    if (order <= 0) i++;
    if (order >= 0) j++;
    if (order === 0) requiredOverlap--;
  }
  return requiredOverlap === 0;
}
