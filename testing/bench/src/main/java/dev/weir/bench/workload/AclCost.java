package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Clients;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/**
 * The same small requests from a superuser, who is never checked, and from a user among 10,000 ACLs. The two take short
 * turns on one broker, since two broker processes differ by more than the checks cost.
 */
public record AclCost(Duration phase) implements NodeWorkload {
    private static final int ACLS = 10_000;
    private static final int RECORDS_PER_TURN = 1000;
    private static final int RECORD_BYTES = 1000;

    /** One record fills a batch, so that there are as many checks as there can be. */
    private static final Map<String, Object> PRODUCER =
            Map.of(ProducerConfig.BATCH_SIZE_CONFIG, 1, ProducerConfig.LINGER_MS_CONFIG, 0);

    @Override
    public List<Measurement> runOn(BrokerProcess broker) throws IOException, InterruptedException, ExecutionException {
        broker.start();
        grant(broker.clients());
        try (var unchecked = new Side(broker.clients(), "app-0-unchecked", broker.clients());
                var checked = new Side(
                        broker.clients(), "app-0-checked", broker.clients().as("app", "app", "SCRAM-SHA-256"))) {
            takeTurns(unchecked, checked);
            List<Double> ratios = takeTurns(unchecked, checked);
            return List.of(new Measurement(
                    "time with checks, % of without",
                    100 * ratios.stream().sorted().toList().get(ratios.size() / 2)));
        }
    }

    /** Half the ACLs are the user's own, and half of those are prefixes. */
    private static void grant(Clients superuser) throws InterruptedException, ExecutionException {
        List<AclBinding> acls = IntStream.range(0, ACLS)
                .mapToObj(i -> new AclBinding(
                        new ResourcePattern(
                                ResourceType.TOPIC,
                                "app-" + i + "-",
                                i % 4 == 0 ? PatternType.PREFIXED : PatternType.LITERAL),
                        new AccessControlEntry(
                                i % 2 == 0 ? "User:app" : "User:other-" + i,
                                "*",
                                AclOperation.ALL,
                                AclPermissionType.ALLOW)))
                .toList();
        try (Admin admin = superuser.admin()) {
            admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(
                            "app", new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_256, 4096), "app")))
                    .all()
                    .get();
            admin.createAcls(acls).all().get();
        }
    }

    /** Each ratio is of four turns, in an order that favours neither side. */
    private List<Double> takeTurns(Side unchecked, Side checked) {
        List<Double> ratios = new ArrayList<>();
        for (long endNanos = System.nanoTime() + phase.toNanos(); System.nanoTime() - endNanos < 0; ) {
            long first = unchecked.turnNanos();
            long both = checked.turnNanos() + checked.turnNanos();
            ratios.add((double) both / (first + unchecked.turnNanos()));
        }
        return ratios;
    }

    private static final class Side implements AutoCloseable {
        private final ScriptWriter writer;
        private final ScriptReader reader;

        Side(Clients superuser, String topic, Clients user) throws InterruptedException, ExecutionException {
            var script = new RecordScript(superuser.createTopic(topic, 1, Map.of()), RECORD_BYTES);
            writer = new ScriptWriter(user, script, PRODUCER);
            reader = new ScriptReader(user, script);
        }

        long turnNanos() {
            long beganNanos = System.nanoTime();
            writer.write(RECORDS_PER_TURN);
            reader.read(RECORDS_PER_TURN);
            return System.nanoTime() - beganNanos;
        }

        @Override
        public void close() {
            writer.close();
            reader.close();
        }
    }
}
