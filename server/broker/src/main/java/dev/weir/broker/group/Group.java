package dev.weir.broker.group;

import dev.weir.broker.api.CoordinatorErrors;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.group.classic.ClassicGroup;
import dev.weir.broker.group.classic.GroupHost;
import dev.weir.broker.group.consumer.ConsumerGroup;
import dev.weir.broker.group.consumer.ConsumerHost;
import dev.weir.broker.group.members.GroupMembers;
import dev.weir.broker.group.store.GroupRecords;
import dev.weir.broker.group.store.MembershipRecord;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.GrowthPriority;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.memory.StateKind;
import dev.weir.log.table.StateTable;
import dev.weir.log.table.TableChange;
import dev.weir.settings.Settings;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.Errors;

/** One group's members and offsets, and the way that every write of them takes to the table. */
final class Group implements GroupHost, ConsumerHost {
    private final String groupId;
    private final StateTable table;
    private final Catalog catalog;
    private final GroupLimits limits;
    private final StateBudget.Account account;
    private final Consumer<Group> dropIfUnused;
    private final GroupOffsets offsets = new GroupOffsets();
    private final PendingOffsets pending = new PendingOffsets();
    private final OffsetWrites writes = new OffsetWrites(this);
    private final RemovalGate gate = new RemovalGate();
    /** Takes a former protocol's records out of the table, together with the first write that succeeds. */
    private List<TableChange> leftovers = List.of();

    private GroupMembers members;
    private boolean inDoubt;

    Group(
            String groupId,
            StateTable table,
            Catalog catalog,
            GroupLimits limits,
            StateBudget.Account account,
            Consumer<Group> dropIfUnused) {
        this.account = account;
        this.groupId = groupId;
        this.table = table;
        this.catalog = catalog;
        this.limits = limits;
        this.dropIfUnused = dropIfUnused;
        this.members = new ClassicGroup(this, limits.initialRebalanceDelayMillis());
    }

    @Override
    public String groupId() {
        return groupId;
    }

    @Override
    public int maxMembers() {
        return limits.maxMembers();
    }

    @Override
    public Loop loop() {
        return table.loop();
    }

    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public Settings settings() {
        return limits.settingsOf(groupId);
    }

    StateBudget budget() {
        return table.budget();
    }

    @Override
    public boolean hasMemoryFor(long bytes, GrowthPriority growth) {
        return budget().admits(StateKind.GROUPS, bytes, growth);
    }

    @Override
    public void hold(long bytes) {
        account.add(StateKind.GROUPS, bytes);
    }

    GroupMembers members() {
        return members;
    }

    /** A group of the other protocol must be empty, and ends here. Its offsets stay. */
    ClassicGroup asClassicGroup() {
        return members instanceof ClassicGroup classic
                ? classic
                : become(new ClassicGroup(this, limits.initialRebalanceDelayMillis()));
    }

    /** Like {@link #asClassicGroup}. */
    ConsumerGroup asConsumerGroup() {
        return members instanceof ConsumerGroup consumers ? consumers : become(new ConsumerGroup(this));
    }

    private <M extends GroupMembers> M become(M successor) {
        leftovers = membershipRemovals();
        members.close();
        members = successor;
        return successor;
    }

    List<TableChange> membershipRemovals() {
        return Stream.concat(leftovers.stream(), members.removals().stream()).toList();
    }

    GroupOffsets offsets() {
        return offsets;
    }

    PendingOffsets pending() {
        return pending;
    }

    OffsetWrites writes() {
        return writes;
    }

    /** Whether the table may hold more of the group than is known here, until a restart settles it. */
    boolean isInDoubt() {
        return inDoubt;
    }

    /** Whether nothing is under way that needs this very object. */
    boolean isIdle() {
        return gate.isIdle() && writes.isIdle() && !inDoubt;
    }

    RemovalGate gate() {
        return gate;
    }

    /** Whether clients can see the group. */
    boolean exists() {
        return !members.protocolType().isEmpty()
                || members.expectsMembers()
                || !offsets.isEmpty()
                || !pending.isEmpty()
                || !leftovers.isEmpty();
    }

    @Override
    public void store(MembershipRecord record, Consumer<Errors> done) {
        storeMembers(List.of(GroupRecords.putMembership(groupId, record)), done);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Equal leftovers of a later change of protocol are still to be written.
    public void storeMembers(List<TableChange> changes, Consumer<Errors> done) {
        List<TableChange> carried = leftovers;
        write(Stream.concat(carried.stream(), changes.stream()).toList(), error -> {
            if (error == Errors.NONE && leftovers == carried) {
                leftovers = List.of();
            }
            done.accept(error);
        });
    }

    @Override
    public void promiseLapsed() {
        dropIfUnused.accept(this);
    }

    /** Asks for the plan once earlier writes have ended, and holds back later requests until it is carried out. */
    void remove(Supplier<GroupRemoval> plan, Consumer<Errors> done) {
        alone(done, finish -> {
            GroupRemoval removal = plan.get();
            if (removal.isEmpty()) {
                finish.accept(Errors.NONE);
                return;
            }
            writeToFreeSpace(removal.changes(this), error -> {
                if (error == Errors.NONE) {
                    apply(removal);
                }
                finish.accept(error);
            });
        });
    }

    private void apply(GroupRemoval removal) {
        removal.offsets().forEach(offsets::remove);
        if (removal.membership()) {
            pending.clear();
            leftovers = List.of();
            members.close();
            members = new ClassicGroup(this, limits.initialRebalanceDelayMillis());
        }
    }

    /** Runs the work once earlier writes have ended, and holds back later requests until it reports. */
    void alone(Consumer<Errors> done, Consumer<Consumer<Errors>> work) {
        gate.closeThen(() -> work.accept(error -> {
            done.accept(error);
            gate.open();
            dropIfUnused.accept(this);
        }));
    }

    void write(List<TableChange> changes, Consumer<Errors> done) {
        table.write(changes, started(done));
    }

    void writeToFreeSpace(List<TableChange> changes, Consumer<Errors> done) {
        table.writeToFreeSpace(changes, started(done));
    }

    private Consumer<ProposalOutcome> started(Consumer<Errors> done) {
        gate.writeStarted();
        return outcome -> {
            inDoubt |= outcome == ProposalOutcome.UNKNOWN;
            done.accept(CoordinatorErrors.of(outcome));
            gate.writeEnded();
            dropIfUnused.accept(this);
        };
    }
}
