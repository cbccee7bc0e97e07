package dev.weir.broker.group;

import static dev.weir.broker.stored.CoordinatorRecordTypes.OFFSET;
import static dev.weir.broker.stored.CoordinatorRecordTypes.PENDING_OFFSET;
import static dev.weir.log.Invariants.invariant;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.memory.StateKind;
import dev.weir.log.table.TableChange;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** One group: its offsets, and a membership of some {@link GroupKind}. What is stored of them changes only in {@link #replay}. */
public final class Group {
    final WritesInFlight inFlight = new WritesInFlight();

    /** Those that returned {@link GroupResult#RETRY}. Bounded by the group's timeouts and by the requests in flight. */
    final Queue<GroupOperation> retries = new ArrayDeque<>(1);

    private final String groupId;
    private final GroupCoordinator coordinator;
    private final GroupOffsets offsets = new GroupOffsets();
    private final PendingOffsets pending = new PendingOffsets();
    private final OffsetOperations offsetOperations = new OffsetOperations(this);
    private GroupKind kind;
    private GroupMembers members;
    private long lastArrival;

    Group(String groupId, GroupCoordinator coordinator) {
        this.groupId = groupId;
        this.coordinator = coordinator;
        kind = coordinator.initialKind();
        members = kind.newMembers(this);
    }

    /** The key is positioned after the group id, and a null value removes the record. */
    void replay(byte type, FieldReader key, byte @Nullable [] value) {
        if (type == OFFSET) {
            lastArrival = Math.max(lastArrival, offsets.replay(key, value));
        } else if (type == PENDING_OFFSET) {
            lastArrival = Math.max(lastArrival, pending.replay(key, value));
        } else if (value == null && type == kind.recordTypes().get(0)) {
            become(coordinator.initialKind());
        } else {
            if (!kind.recordTypes().contains(type)) {
                become(coordinator.kindOf(type).orElseThrow());
            }
            members.replay(type, key, value);
        }
    }

    private void become(GroupKind next) {
        invariant(members.isEmpty(), "a group with members was dropped");
        members.close();
        kind = next;
        members = next.newMembers(this);
    }

    /** Runs a request to join. A group of another kind is first converted if it can be, and keeps its offsets. */
    public GroupResult joinAs(GroupKind wanted, Consumer<Errors> refuse, Function<GroupMembers, GroupResult> join) {
        return whenMembershipIsStored(() -> {
            List<TableChange> conversion =
                    kind.equals(wanted) || !members.commitsOffsets() ? List.of() : conversionTo(wanted);
            if (conversion.isEmpty()) {
                return join.apply(members);
            }
            return GroupResult.write(conversion, error -> {
                if (error == Errors.NONE && !members.isEmpty()) {
                    submit(unused -> {}, group -> members.afterTakeOver());
                }
                submit(
                        refuse,
                        group -> error == Errors.NONE
                                ? joinAs(wanted, refuse, join)
                                : GroupResult.respond(refuse, error));
            });
        });
    }

    /** Empty if the members must stay as they are. */
    private List<TableChange> conversionTo(GroupKind wanted) {
        if (members.isEmpty()) {
            return Stream.concat(membershipRemovals().stream(), Stream.of(wanted.conversionOf(this)))
                    .toList();
        }
        return members.handOver()
                .flatMap(handover -> wanted.takeOver(this, handover)
                        .map(taken -> Stream.of(handover.release(), membershipRemovals(), taken)
                                .flatMap(List::stream)
                                .toList()))
                .orElse(List.of());
    }

    /** For a group with no members. Its own record goes last, since any other would bring the kind back. */
    List<TableChange> membershipRemovals() {
        byte[] ownKey =
                FieldWriter.key(kind.recordTypes().get(0)).string(groupId).toBytes();
        return Stream.concat(members.remainderRemovals().stream(), Stream.of(TableChange.remove(ownKey)))
                .toList();
    }

    /** For an operation that depends on who the members are. */
    public GroupResult whenMembershipIsStored(Supplier<GroupResult> operation) {
        return isWritingMembership() ? GroupResult.RETRY : operation.get();
    }

    public boolean isWritingMembership() {
        return kind.recordTypes().stream().anyMatch(this::isWriting);
    }

    /** Whether a write in flight has a key that starts with these bytes. */
    public boolean isWriting(byte... keyPrefix) {
        return inFlight.anyStartsWith(keyPrefix);
    }

    /** Runs a further step of a request. */
    public void submit(Consumer<Errors> refuse, GroupOperation operation) {
        coordinator.submit(this, refuse, operation);
    }

    /** Runs the operation after the delay, once the membership is stored. It can be cancelled until then. */
    public Loop.Alarm schedule(long delayMillis, Supplier<GroupResult> operation) {
        return coordinator.schedule(this, delayMillis, operation);
    }

    public String groupId() {
        return groupId;
    }

    public GroupMembers members() {
        return members;
    }

    public Loop loop() {
        return coordinator.loop();
    }

    public Catalog catalog() {
        return coordinator.catalog;
    }

    public GroupLimits limits() {
        return coordinator.limits;
    }

    public StateBudget budget() {
        return coordinator.budget();
    }

    /** Until then, no record may be stored that the release before cannot read. */
    public boolean peersAreUpgraded() {
        return coordinator.peersAreUpgraded();
    }

    /** For an order to another lane. It is above every number that this coordinator or an earlier one has given. */
    public long nextOrderNumber() {
        return coordinator.nextOrderNumber();
    }

    /** Counts memory that members take beside their records. Negative bytes are given back. */
    public void chargeMemory(long bytes) {
        coordinator.account.add(StateKind.GROUPS, bytes);
    }

    /** Above that of every offset that is stored or in flight. */
    long nextArrival() {
        return ++lastArrival;
    }

    GroupOffsets offsets() {
        return offsets;
    }

    PendingOffsets pending() {
        return pending;
    }

    OffsetOperations offsetOperations() {
        return offsetOperations;
    }

    /** Whether nothing is under way that needs this very object. */
    boolean isIdle() {
        return inFlight.isEmpty() && retries.isEmpty() && offsetOperations.isIdle();
    }

    /** Whether clients can see the group. */
    public boolean exists() {
        return !members.protocolType().isEmpty()
                || members.expectsMembers()
                || !offsets.isEmpty()
                || !pending.isEmpty();
    }
}
