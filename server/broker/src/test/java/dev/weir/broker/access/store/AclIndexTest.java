package dev.weir.broker.access.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.weir.log.table.TableChange;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AccessControlEntryFilter;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourcePatternFilter;
import org.apache.kafka.common.resource.ResourceType;

class AclIndexTest {
    private static final List<String> NAMES = List.of("*", "a", "ab", "abc", "b");

    private static <T> T oneOf(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static AclBinding randomAcl(Random random) {
        return new AclBinding(
                new ResourcePattern(
                        oneOf(random, List.of(ResourceType.TOPIC, ResourceType.GROUP)),
                        oneOf(random, NAMES),
                        oneOf(random, List.of(PatternType.LITERAL, PatternType.PREFIXED))),
                new AccessControlEntry(
                        oneOf(random, List.of("User:ada", "User:bob")),
                        oneOf(random, List.of("*", "::1", "0::1", "10.0.0.1")),
                        oneOf(random, List.of(AclOperation.READ, AclOperation.WRITE)),
                        random.nextInt(5) == 0 ? AclPermissionType.DENY : AclPermissionType.ALLOW));
    }

    @Property(tries = 30)
    void theIndexAgreesWithAScanThroughAdditionsAndRemovals(@ForAll long seed) {
        Random random = new Random(seed);
        List<AclBinding> model = new ArrayList<>();
        AclIndex acls = AclIndex.NONE;
        for (int step = 0; step < 300; step++) {
            AclBinding acl = model.isEmpty() || random.nextBoolean() ? randomAcl(random) : oneOf(random, model);
            boolean present = random.nextBoolean();
            acls = acls.with(acl, present);
            model.remove(acl);
            if (present) {
                model.add(acl);
            }

            String name = oneOf(random, NAMES);
            var matching = new AclBindingFilter(
                    new ResourcePatternFilter(ResourceType.TOPIC, name, PatternType.MATCH),
                    new AccessControlEntryFilter("User:ada", null, AclOperation.ANY, AclPermissionType.ANY));
            assertThat(acls.all()).hasSize(acls.size()).containsExactlyInAnyOrderElementsOf(model);
            assertThat(acls.forPrincipal("User:ada").verdictsOn(ResourceType.TOPIC, name, "0:0:0:0:0:0:0:1"))
                    .isEqualTo(model.stream()
                            .filter(each -> matching.matches(each)
                                    && !each.entry().host().startsWith("10."))
                            .mapToLong(each -> OperationBits.of(each.entry()))
                            .reduce(OperationBits.NONE, (one, other) -> one | other));
            assertThat(acls.forPrincipal("User:ada").deniesAnything())
                    .isEqualTo(model.stream()
                            .anyMatch(each -> each.entry().principal().equals("User:ada")
                                    && each.entry().permissionType() == AclPermissionType.DENY));
            for (AclBindingFilter filter : List.of(matching, acl.toFilter())) {
                assertThat(acls.candidatesFor(filter).filter(filter::matches))
                        .containsExactlyInAnyOrderElementsOf(
                                model.stream().filter(filter::matches).toList());
            }
        }
    }

    @Example
    void oneMoreAclAllocatesHardlyMoreAmongAHundredTimesAsMany() {
        assertThat(bytesToAddOneTo(20_000)).isLessThan(3 * bytesToAddOneTo(200));
    }

    private static long bytesToAddOneTo(int count) {
        List<TableChange> changes = IntStream.rangeClosed(0, count)
                .mapToObj(i -> AccessRecords.putAcl(new AclBinding(
                        new ResourcePattern(ResourceType.TOPIC, "topic-" + i, PatternType.LITERAL),
                        new AccessControlEntry(
                                "User:" + (i % 2 == 0 ? "ada" : i), "*", AclOperation.READ, AclPermissionType.ALLOW))))
                .toList();
        AccessState state = AccessState.EMPTY.with(changes.subList(1, changes.size()));
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        AccessState next = state.with(changes.subList(0, 1));
        long bytes = threads.getCurrentThreadAllocatedBytes() - before;
        assertThat(next.acls().size()).isEqualTo(count + 1);
        return bytes;
    }
}
