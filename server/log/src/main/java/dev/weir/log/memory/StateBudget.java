package dev.weir.log.memory;

import dev.weir.log.LaneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The heap that a node's clients may fill with state. Stored state is counted on every replica, whatever its size, and is
 * refused only before it enters a journal. Sessions and reports get what it leaves. Safe to use from any thread; threads that
 * ask at the same moment may each be granted the last room.
 */
@SuppressWarnings("EnumOrdinal")
public final class StateBudget {
    public static final String CURE =
            "Delete topics, groups or ACLs that are not needed, or give the node more heap (client_state_max_bytes)";

    private static final Logger LOG = LoggerFactory.getLogger(StateBudget.class);
    private static final List<StateKind> KINDS = List.of(StateKind.values());

    private final RecordWeigher weigher;
    private final AtomicLongArray used = new AtomicLongArray(KINDS.size());
    private final AtomicLongArray refusals = new AtomicLongArray(KINDS.size());
    private final Set<StateKind> warnedOf = ConcurrentHashMap.newKeySet();
    private final Map<Account, LaneId> replicas = new ConcurrentHashMap<>();
    private volatile long limitBytes;
    private volatile Limits forStoring;
    private Limits ofPeers = new Limits(Long.MAX_VALUE, Long.MAX_VALUE);

    private record Limits(long totalBytes, long bytesToShare) {}

    public StateBudget(long limitBytes, RecordWeigher weigher) {
        this.limitBytes = limitBytes;
        this.weigher = weigher;
        forStoring = new Limits(limitBytes, limitBytes);
    }

    /** For lanes that serve no clients. */
    public static StateBudget unlimited() {
        return new StateBudget(Long.MAX_VALUE / 2, (lane, key, value) -> null);
    }

    public long limitBytes() {
        return limitBytes;
    }

    /** What is held already stays, also if it no longer fits. */
    public synchronized void setLimitBytes(long bytes) {
        limitBytes = bytes;
        limitByPeers(ofPeers.totalBytes(), ofPeers.bytesToShare());
    }

    public RecordWeigher weigher() {
        return weigher;
    }

    public long used(StateKind kind) {
        return used.get(kind.ordinal());
    }

    public long refusals(StateKind kind) {
        return refusals.get(kind.ordinal());
    }

    public long storedBytes() {
        return KINDS.stream()
                .filter(kind -> kind.isStored)
                .mapToLong(this::used)
                .sum();
    }

    /** Counts bytes whether or not they fit. Negative ones are given back. */
    public void add(StateKind kind, long bytes) {
        used.addAndGet(kind.ordinal(), bytes);
    }

    /**
     * What is stored here reaches other nodes too, so it must fit the fullest of them.
     *
     * @param totalBytes how large this node's budget would be if it had only that node's room
     */
    public synchronized void limitByPeers(long totalBytes, long smallestBudgetBytes) {
        ofPeers = new Limits(totalBytes, smallestBudgetBytes);
        forStoring = new Limits(Math.min(limitBytes, totalBytes), Math.min(limitBytes, smallestBudgetBytes));
    }

    /** Whether so much more may be stored. */
    public boolean admits(StateKind kind, long bytes, GrowthPriority growth) {
        if (bytes <= 0) {
            return true;
        }
        Limits limits = forStoring;
        long share = kind.shareOf(limits.bytesToShare());
        long overdraft = growth == GrowthPriority.ONGOING ? limits.bytesToShare() / 16 : 0;
        long unclaimed = unclaimedBytes(limits);
        if (growth == GrowthPriority.ONGOING && unclaimed < 0) {
            // Segments take more than is free, and must not use up the overdraft too.
            unclaimed = Math.min(0, unclaimed + used(StateKind.SEGMENTS));
        }
        long room = Math.max(0, share - used(kind)) + Math.max(0, unclaimed + overdraft);
        boolean fits = bytes <= room - (growth == GrowthPriority.BULK ? share / 2 : 0);
        if (!fits) {
            warnOfRefusal(kind);
        } else if (!warnedOf.isEmpty() && !isTight()) {
            warnedOf.clear();
        }
        return fits;
    }

    /** Segments grow with every write, so they are refused only once they would be too many on their own. Aborted
     * transactions count with them, and transactions are refused first, so that they cannot stop other writes. */
    public boolean admitsSegments(boolean forTransaction) {
        boolean fits = used(StateKind.SEGMENTS) <= limitBytes / 8 * (forTransaction ? 3 : 4);
        if (!fits) {
            warnOfRefusal(StateKind.SEGMENTS);
        }
        return fits;
    }

    /** Whether memory is short, and dropping some of this kind early would help. */
    public boolean isTightBecauseOf(StateKind kind) {
        return isTight() && used(kind) > kind.shareOf(forStoring.bytesToShare()) / 2;
    }

    private boolean isTight() {
        Limits limits = forStoring;
        return unclaimedBytes(limits) < limits.bytesToShare() / 8;
    }

    /** The most that a kind which is not stored may hold now, including what it does hold. */
    public long allowanceOf(StateKind kind) {
        long free = unclaimedBytes(new Limits(limitBytes, limitBytes));
        for (StateKind other : KINDS) {
            if (!other.isStored && other != kind) {
                free -= Math.max(0, used(other) - other.shareOf(limitBytes));
            }
        }
        return kind.shareOf(limitBytes) + Math.max(0, free);
    }

    /** For any kind of stored state, beside its own share. */
    public long freeBytes() {
        return Math.max(0, unclaimedBytes(forStoring));
    }

    public boolean exceedsShare(StateKind kind) {
        return used(kind) > kind.shareOf(limitBytes);
    }

    /** What neither stored state nor any kind's share takes. */
    private long unclaimedBytes(Limits limits) {
        long free = limits.totalBytes();
        for (StateKind kind : KINDS) {
            free -= Math.max(kind.isStored ? used(kind) : 0, kind.shareOf(limits.bytesToShare()));
        }
        return free;
    }

    private void warnOfRefusal(StateKind refused) {
        refusals.incrementAndGet(refused.ordinal());
        if (warnedOf.add(refused)) {
            LOG.warn(
                    "More {} are refused, because the memory for clients' state is full{}. Of {} KiB here, {}. {}",
                    refused.label,
                    forStoring.totalBytes() < limitBytes - limitBytes / 32 ? " on another node" : "",
                    limitBytes >> 10,
                    KINDS.stream()
                            .filter(kind -> kind.isStored && used(kind) > 0)
                            .map(kind -> kind.label + " take " + (used(kind) >> 10))
                            .collect(Collectors.joining("; ")),
                    CURE);
        }
    }

    public Account openAccount() {
        return new Account();
    }

    /** For what a replica of the lane holds, on whichever node it is. */
    public Account openAccountOf(LaneId lane) {
        Account account = new Account();
        replicas.put(account, lane);
        return account;
    }

    public Map<LaneId, Long> bytesByLane() {
        Map<LaneId, Long> bytes = new HashMap<>();
        replicas.forEach((account, lane) -> bytes.merge(lane, account.total.get(), Math::max));
        return bytes;
    }

    /** What one owner has added, so that all of it can be given back. For one thread. */
    public final class Account {
        private final long[] held = new long[KINDS.size()];
        private final AtomicLong total = new AtomicLong();
        private boolean closed;

        private Account() {}

        public void add(StateKind kind, long bytes) {
            if (!closed && bytes != 0) {
                held[kind.ordinal()] += bytes;
                total.setRelease(total.getPlain() + bytes);
                StateBudget.this.add(kind, bytes);
            }
        }

        public void set(StateKind kind, long bytes) {
            add(kind, bytes - held[kind.ordinal()]);
        }

        /** Nothing counts from now on. */
        public void close() {
            KINDS.forEach(kind -> set(kind, 0));
            closed = true;
            replicas.remove(this);
        }
    }
}
