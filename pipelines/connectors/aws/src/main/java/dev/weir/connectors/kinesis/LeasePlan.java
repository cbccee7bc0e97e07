package dev.weir.connectors.kinesis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Which shards an instance should take, given a stream's shards and the rows of its table. */
final class LeasePlan {
    private final Map<String, ShardInfo> shards = new LinkedHashMap<>();
    private final Map<String, ShardLease> rows;
    private final Set<String> pinned;
    private final Instant abandonedBefore;
    private final Map<String, Boolean> done = new HashMap<>();
    private final Set<String> parents = new HashSet<>();
    /** Shards below which some shard has a row. */
    private final Set<String> superseded = new HashSet<>();

    /** A lease that ended before {@code abandonedBefore} has no owner any more. */
    LeasePlan(List<ShardInfo> listed, Map<String, ShardLease> rows, Set<String> pinned, Instant abandonedBefore) {
        this.rows = rows;
        this.pinned = pinned;
        this.abandonedBefore = abandonedBefore;
        listed.stream().sorted(Comparator.comparing(ShardInfo::id)).forEach(shard -> shards.put(shard.id(), shard));
        listed.forEach(shard -> parents.addAll(shard.parents()));
        rows.values().stream().filter(row -> !isOfEarlierStream(row)).forEach(row -> supersedeAncestors(row.shard()));
    }

    /** Whether a shard has been read to its end, but the list is from before its children. */
    boolean lacksChildren() {
        return shards.values().stream()
                .anyMatch(shard -> !parents.contains(shard.id())
                        && rows.containsKey(shard.id())
                        && rows.get(shard.id()).hasFinished(shard));
    }

    ShardInfo shard(String id) {
        return requireNonNull(shards.get(id));
    }

    /** Those that may be read now and that no other instance holds. */
    List<String> free(String me) {
        return readable()
                .filter(id -> ownerOf(id).filter(owner -> !owner.equals(me)).isEmpty())
                .toList();
    }

    /** Those to ask for, so that no instance has two more than this one. */
    List<ShardLease> toAskFor(String me) {
        Map<String, Deque<ShardLease>> byOwner = new TreeMap<>();
        int mine = 0;
        for (String id : pinned.isEmpty() ? readable().toList() : List.<String>of()) {
            ShardLease row = rows.get(id);
            if (row == null || ownerOf(id).isEmpty()) {
                mine++;
                continue;
            }
            String next = requireNonNullElse(row.wantedBy(), ownerOf(id).orElseThrow());
            if (next.equals(me)) {
                mine++;
            } else {
                byOwner.computeIfAbsent(next, unused -> new ArrayDeque<>()).add(row);
            }
        }
        List<ShardLease> wanted = new ArrayList<>();
        for (; !byOwner.isEmpty(); mine++) {
            Deque<ShardLease> most = Collections.max(byOwner.values(), Comparator.comparingInt(Deque::size));
            if (most.size() < mine + 2) {
                break;
            }
            wanted.add(most.removeLast());
        }
        return wanted;
    }

    /**
     * Where a shard with no checkpoint starts. A child starts at its beginning, unless nothing was ever read of its
     * parents, whose time it then keeps. All of a stream that was made again is newer than the table, and unread.
     */
    long startMillis(String id, long configured) {
        if (rows.values().stream().anyMatch(this::isOfEarlierStream)) {
            return 0;
        }
        return parentsOf(id).stream()
                .map(parent -> Optional.ofNullable(rows.get(parent))
                        .map(row -> row.mark().sequence() == null ? requireNonNullElse(row.startMillis(), 0L) : 0L)
                        .orElse(superseded.contains(parent) ? 0L : configured))
                .min(Long::compare)
                .orElse(configured);
    }

    private Stream<String> readable() {
        return shards.keySet().stream()
                .filter(id ->
                        isSelected(id) && !isDone(id) && parentsOf(id).stream().allMatch(this::isDone));
    }

    /**
     * A parent that is no longer listed has expired, but its owner may still be writing its records. Benthos deletes the
     * row of a shard that it has finished; but one that is pinned was asked for, and a child may have been read without it.
     */
    private boolean isDone(String id) {
        Boolean known = done.get(id);
        if (known == null) {
            ShardInfo shard = shards.get(id);
            ShardLease row = rows.get(id);
            known = shard == null
                    ? ownerOf(id).isEmpty()
                    : !isSelected(id)
                            || (shard.closed()
                                    && (row == null
                                            ? pinned.isEmpty() && superseded.contains(id)
                                            : row.hasFinished(shard))
                                    && shard.parents().stream().allMatch(this::isDone));
            done.put(id, known);
        }
        return known;
    }

    private boolean isOfEarlierStream(ShardLease row) {
        ShardInfo shard = shards.get(row.shard());
        return shard != null && row.predates(shard);
    }

    private boolean isSelected(String id) {
        return pinned.isEmpty() || pinned.contains(id);
    }

    private Optional<String> ownerOf(String id) {
        return Optional.ofNullable(rows.get(id))
                .filter(row -> !row.expiry().isBefore(abandonedBefore))
                .map(ShardLease::owner);
    }

    private List<String> parentsOf(String id) {
        ShardInfo shard = shards.get(id);
        return shard == null ? List.of() : shard.parents();
    }

    private void supersedeAncestors(String id) {
        for (String parent : parentsOf(id)) {
            if (superseded.add(parent)) {
                supersedeAncestors(parent);
            }
        }
    }
}
