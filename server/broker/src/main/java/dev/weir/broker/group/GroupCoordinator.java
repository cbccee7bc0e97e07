package dev.weir.broker.group;

import static dev.weir.broker.stored.CoordinatorRecordTypes.OFFSET;
import static dev.weir.broker.stored.CoordinatorRecordTypes.PENDING_OFFSET;
import static dev.weir.broker.stored.CoordinatorRecordTypes.TRANSACTIONAL_ID;
import static dev.weir.log.Invariants.invariant;

import dev.weir.broker.api.CoordinatorErrors;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.UnreadableRecordException;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.TopicId;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.GrowthPriority;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.memory.StateKind;
import dev.weir.log.table.StateTable;
import dev.weir.nodesettings.LimitSettings;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The groups of one coordinator lane. It runs their operations, stores the records, replays them, and then replies. */
final class GroupCoordinator {
    private static final Logger LOG = LoggerFactory.getLogger(GroupCoordinator.class);

    final Catalog catalog;
    final GroupLimits limits;
    final StateBudget.Account account;

    private final StateTable table;
    private final List<GroupKind> kinds;
    private final OffsetExpiry expiry;
    private final Map<String, Group> groups = new HashMap<>();
    private final Set<TopicId> justDeletedTopics = new HashSet<>();
    private Loop.@Nullable Alarm nextSweep;
    private long sweepIntervalMillis;
    private int ordersGiven;
    private boolean wasFull;
    private volatile boolean resigned;

    GroupCoordinator(StateTable table, List<GroupKind> kinds, Catalog catalog, GroupLimits limits) {
        this.table = table;
        this.kinds = kinds;
        this.catalog = catalog;
        this.limits = limits;
        this.account = table.budget().openAccount();
        this.expiry = new OffsetExpiry(catalog, limits);
    }

    /** Callable from any thread. */
    Loop loop() {
        return table.loop();
    }

    StateBudget budget() {
        return table.budget();
    }

    /** Callable from any thread. */
    boolean mayAnswer() {
        return !resigned && table.mayAnswer();
    }

    boolean peersAreUpgraded() {
        return table.peersAreUpgraded();
    }

    long nextOrderNumber() {
        return (long) table.leaderEpoch() << Integer.SIZE | Integer.toUnsignedLong(++ordersGiven);
    }

    /** That of a group with no membership record. */
    GroupKind initialKind() {
        return kinds.get(0);
    }

    Optional<GroupKind> kindOf(byte recordType) {
        return kinds.stream()
                .filter(kind -> kind.recordTypes().contains(recordType))
                .findFirst();
    }

    void load() {
        try {
            table.forEach(this::replay);
        } catch (UnreadableRecordException failure) {
            // The timeouts of the members that were read would lead to writes.
            close();
            throw failure;
        }
        scheduleSweep();
    }

    /** The one way in which a stored record reaches memory, at a start and after a write alike. */
    private void replay(byte[] keyBytes, byte @Nullable [] value) {
        FieldReader key = FieldReader.key("coordinator", keyBytes);
        byte type = key.int8();
        if (type == OFFSET || type == PENDING_OFFSET || kindOf(type).isPresent()) {
            group(key.string()).replay(type, key, value);
        } else if (type != TRANSACTIONAL_ID) {
            throw key.unknown("type", type);
        }
    }

    void close() {
        resign();
        account.close();
    }

    /** Stops the timeouts, and sends those who wait to the next coordinator. */
    private void resign() {
        if (!resigned) {
            resigned = true;
            List.copyOf(groups.values()).forEach(group -> group.members().onResign());
        }
    }

    void submit(String groupId, Consumer<Errors> refuse, GroupOperation operation) {
        submit(group(groupId), refuse, operation);
    }

    void submit(Group group, Consumer<Errors> refuse, GroupOperation operation) {
        run(group, same -> mayAnswer() ? operation.run(same) : GroupResult.respond(refuse, Errors.NOT_COORDINATOR));
    }

    /** Unlike a request, a timeout is not lost while the lease has lapsed. */
    Loop.Alarm schedule(Group group, long delayMillis, Supplier<GroupResult> operation) {
        AtomicBoolean cancelled = new AtomicBoolean();
        GroupOperation timeout =
                same -> resigned || cancelled.get() ? GroupResult.NONE : same.whenMembershipIsStored(operation);
        Loop.Alarm alarm = loop().schedule(delayMillis, () -> run(group, timeout));
        return () -> {
            cancelled.set(true);
            alarm.cancel();
        };
    }

    private void run(Group group, GroupOperation operation) {
        invariant(loop().isCurrent(), "a group was used outside its loop");
        if (!tryRun(group, operation)) {
            group.retries.add(operation);
        }
        dropIfUnused(group);
        scheduleSweep();
    }

    private boolean tryRun(Group group, GroupOperation operation) {
        GroupResult result = operation.run(group);
        if (result == GroupResult.RETRY) {
            invariant(!group.inFlight.isEmpty(), "an operation waits for a write, and none is in flight");
            return false;
        }
        if (result.records.isEmpty()) {
            result.reply.accept(Errors.NONE);
            return true;
        }
        group.inFlight.add(result);
        if (result.freesSpace) {
            table.writeToFreeSpace(result.records, outcome -> complete(group, result, outcome));
        } else {
            table.write(result.records, outcome -> complete(group, result, outcome));
        }
        return true;
    }

    private void complete(Group group, GroupResult result, ProposalOutcome outcome) {
        group.inFlight.remove(result);
        if (outcome == ProposalOutcome.APPLIED) {
            result.records.forEach(record -> replay(record.key(), record.value()));
        } else if (outcome == ProposalOutcome.UNKNOWN) {
            // Memory may now lack what the table has, and only loading it again can tell.
            resign();
        }
        result.reply.accept(CoordinatorErrors.of(outcome));
        while (!group.retries.isEmpty() && tryRun(group, group.retries.element())) {
            group.retries.remove();
        }
        dropIfUnused(group);
    }

    /** For a group that is being asked about, and so is counted already. */
    boolean hasRoom() {
        boolean fits = groups.size() <= limits.maxGroups();
        if (!fits && !wasFull) {
            LOG.warn("New groups are refused: {} ({}) is reached", LimitSettings.GROUPS_MAX, limits.maxGroups());
        }
        wasFull = !fits;
        return fits && table.budget().admits(StateKind.GROUPS, 1, GrowthPriority.NEW);
    }

    Stream<Group> existingGroups() {
        return groups.values().stream().filter(Group::exists);
    }

    /** One pass over the groups serves all the topics that were deleted together. */
    void topicDeleted(TopicId topic) {
        if (justDeletedTopics.isEmpty()) {
            loop().execute(() -> {
                Set<TopicId> deleted = Set.copyOf(justDeletedTopics);
                justDeletedTopics.clear();
                runOnEveryGroup(
                        group -> Collections.disjoint(deleted, group.offsets().topics())
                                ? GroupResult.NONE
                                : expiry.removeDeletedTopics(group));
            });
        }
        justDeletedTopics.add(topic);
    }

    private Group group(String groupId) {
        Group group = groups.get(groupId);
        if (group == null) {
            group = new Group(groupId, this);
            groups.put(groupId, group);
            account.add(StateKind.GROUPS, bytesOf(groupId));
        }
        return group;
    }

    private void dropIfUnused(Group group) {
        if (!group.exists() && group.isIdle() && groups.remove(group.groupId(), group)) {
            account.add(StateKind.GROUPS, -bytesOf(group.groupId()));
        }
    }

    /** Of a group with nothing in it. */
    private static long bytesOf(String groupId) {
        return 1500 + 2L * groupId.length();
    }

    void settingsChanged() {
        if (nextSweep != null && sweepIntervalMillis != expiry.sweepIntervalMillis()) {
            nextSweep.cancel();
            nextSweep = null;
            scheduleSweep();
        }
    }

    private void scheduleSweep() {
        if (nextSweep != null || resigned || groups.isEmpty()) {
            return;
        }
        sweepIntervalMillis = expiry.sweepIntervalMillis();
        nextSweep = loop().schedule(sweepIntervalMillis, () -> {
            nextSweep = null;
            runOnEveryGroup(group -> expiry.removeExpired(group, table.time()));
            scheduleSweep();
        });
    }

    /** A refused removal needs no retry of its own, since the next sweep finds the same things due. */
    private void runOnEveryGroup(GroupOperation removal) {
        existingGroups().toList().forEach(group -> submit(group, unused -> {}, removal));
    }
}
