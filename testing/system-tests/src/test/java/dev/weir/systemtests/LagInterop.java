package dev.weir.systemtests;

import static dev.weir.lag.LagFigure.LAG;
import static dev.weir.lag.LagFigure.TIME_LAG_SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weir.harness.ApacheKafka;
import dev.weir.harness.BrokerProcess;
import dev.weir.lag.FigureValue;
import dev.weir.lag.LagFigure;
import dev.weir.lag.LagRow;
import dev.weir.lag.LagSummary;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;

class LagInterop extends LagContract {
    @Override
    BrokerProcess prepare(Path directory) throws Exception {
        return ApacheKafka.prepare(
                directory,
                "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "allow.everyone.if.no.acl.found=true",
                "log.cleaner.backoff.ms=100");
    }

    /** Once a topic has a rule, whatever no rule allows is denied. */
    private void allowOnly(String user, AclOperation operation) throws Exception {
        AclBinding rule = new AclBinding(
                new ResourcePattern(ResourceType.TOPIC, name, PatternType.LITERAL),
                new AccessControlEntry("User:" + user, "*", operation, AclPermissionType.ALLOW));
        admin.createAcls(List.of(rule)).all().get();
        eventually(() ->
                assertThat(admin.describeAcls(rule.toFilter()).values().get()).contains(rule));
    }

    @Test
    void whereRecordsMayNotBeReadProductionIsSummedBackwards() throws Exception {
        create(1, Map.of());
        commit(650);
        allowOnly("ANONYMOUS", AclOperation.WRITE);
        outside.sample();
        for (int records : new int[] {1000, 100, 100, 0, 0, 500}) {
            write(records);
            pass(Duration.ofSeconds(10));
            outside.sample();
        }
        pass(Duration.ofSeconds(100));
        LagSummary summary = fromOutside();
        assertThat(summary.get(LAG)).isEqualTo(FigureValue.estimate(1050));
        assertThat(summary.get(TIME_LAG_SECONDS).value()).isCloseTo(53.5, within(0.1));
        assertThat(summary.estimated()).contains("time_lag_seconds", "wait_seconds");
        assertThat(summary.get(LagFigure.MESSAGE_GAP_SECONDS)).isNull();
        assertThat(cli.run("lag -g %s --sample 0 --max-time-lag 1h", name).err())
                .contains("time_lag_seconds is not known");
    }

    @Test
    void theCommandWatchesForAWhileToHaveRates() throws Exception {
        create(1, Map.of());
        write(5);
        commit(2);
        assertThat(cli.out("lag -g %s --format json --sample 1500ms", name))
                .contains("\"production_rate\":0.0,\"consumption_rate\":0.0");
    }

    @Test
    void aDeniedTopicIsAnErrorOrAMarkedRow() throws Exception {
        create(1, Map.of());
        write(1);
        try (var member = broker.clients().consumer(Map.of("group.id", name))) {
            member.subscribe(List.of(name));
            Topics.take(member, 1);
            member.commitSync();
            allowOnly("other", AclOperation.ALL);
            eventually(() ->
                    assertThat(cli.run("lag --topic %s --sample 0", name).err()).contains(name, "access is denied"));
            assertThat(fromTheCommand())
                    .containsExactly(new LagRow(name, name, 0, null, null, LagSummary.unknown("access is denied")));
        }
    }

    @Test
    void aLimitOnSizeGivesHeadroomAtThePaceOfWriting() throws Exception {
        create(1, Map.of("retention.ms", "-1", "retention.bytes", "1000000"));
        commit(0);
        outside.sample();
        try (var producer = broker.clients().producer(Map.of())) {
            for (int i = 0; i < 10; i++) {
                producer.send(new ProducerRecord<>(name, new byte[10_000])).get();
            }
        }
        pass(Duration.ofSeconds(10));
        // A tenth of the limit was written in 10 s.
        assertThat(fromOutside().get(LagFigure.RETENTION_HEADROOM_SECONDS).value())
                .isCloseTo(90, within(1.0));
    }
}
