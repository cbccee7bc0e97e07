package dev.weir.broker.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.broker.testing.TestBroker;
import dev.weir.nodesettings.DynamicSettings;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.nodesettings.SettingName;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.AlterConfigsOptions;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterConfigsResponseData;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Dynamic settings as Kafka's config APIs show and change them. */
class BrokerConfigsTest {
    private static final ConfigResource CLUSTER = DynamicSettings.EVERY_NODE;
    private static final ConfigResource NODE = new ConfigResource(ConfigResource.Type.BROKER, "1");
    private static final ConfigResource LOGGERS = new ConfigResource(ConfigResource.Type.BROKER_LOGGER, "1");

    @TempDir
    Path directory;

    private TestBroker broker;

    @BeforeEach
    void start() {
        broker = TestBroker.start(directory, "log_retention_ms=1000000");
    }

    @AfterEach
    void stop() {
        broker.close();
    }

    private Config describe(ConfigResource resource) {
        return TestBroker.get(broker.admin()
                        .describeConfigs(List.of(resource), new DescribeConfigsOptions().includeSynonyms(true))
                        .all())
                .get(resource);
    }

    private String shown(ConfigResource resource, String name) {
        ConfigEntry entry = describe(resource).get(name);
        return entry.value() + " " + entry.source();
    }

    private long retentionInForce() {
        return broker.broker().catalog().topic("t").policy().retention().maxAgeMillis();
    }

    @Test
    void aNodesValueWinsOverTheClustersAndThatOverTheStart() {
        broker.createTopic("t", 1);
        broker.alter(NODE, "log_retention_ms=3000000");
        broker.alter(CLUSTER, "log.retention.ms=2000000");
        broker.restart();

        assertThat(retentionInForce()).isEqualTo(3_000_000);
        assertThat(shown(NODE, "log.retention.ms")).isEqualTo("3000000 DYNAMIC_BROKER_CONFIG");
        assertThat(describe(new ConfigResource(ConfigResource.Type.TOPIC, "t"))
                        .get("retention.ms")
                        .synonyms())
                .map(synonym -> synonym.name() + "=" + synonym.value() + " " + synonym.source())
                .containsExactly(
                        "log.retention.ms=3000000 DYNAMIC_BROKER_CONFIG",
                        "log.retention.ms=2000000 DYNAMIC_DEFAULT_BROKER_CONFIG",
                        "log.retention.ms=1000000 STATIC_BROKER_CONFIG",
                        "log.retention.ms=604800000 DEFAULT_CONFIG");
        assertThat(describe(CLUSTER).entries()).map(ConfigEntry::name).containsExactly("log.retention.ms");

        broker.alter(NODE, "log.retention.ms");
        assertThat(retentionInForce()).isEqualTo(2_000_000);
        assertThat(shown(NODE, "log_retention_ms")).isEqualTo("2000000 DYNAMIC_DEFAULT_BROKER_CONFIG");
        broker.alter(CLUSTER, "log_retention_ms");
        assertThat(retentionInForce()).isEqualTo(1_000_000);
        assertThat(describe(CLUSTER).entries()).isEmpty();
    }

    @Test
    void eachOfKafkasNamesChangesItsSetting() {
        for (SettingName kafka : SettingName.KAFKA) {
            assertThat(describe(NODE).get(kafka.name()).isReadOnly())
                    .as(kafka.name())
                    .isEqualTo(!kafka.setting().isDynamic());
            if (kafka.setting().isDynamic()) {
                boolean isFlag = kafka.setting().type().name().equals("boolean");
                broker.alter(CLUSTER, kafka.name() + "=" + (isFlag ? "false" : "30000"));
                assertThat(shown(NODE, kafka.setting().name()))
                        .isEqualTo((isFlag ? "false" : 30_000 * kafka.unit()) + " DYNAMIC_DEFAULT_BROKER_CONFIG");
            }
        }
        assertThat(shown(NODE, "offsets.retention.minutes")).startsWith("30000 ");
        assertThat(shown(NODE, "group_offset_retention_ms")).startsWith("1800000000 ");
    }

    @Test
    void aValueThatEqualsThePresentOneIsStillStored() {
        broker.alter(NODE, "log_retention_ms=1000000");
        assertThat(shown(NODE, "log_retention_ms")).isEqualTo("1000000 DYNAMIC_BROKER_CONFIG");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            shards=4                                    | shards cannot be changed while the node runs
            superusers=ada                              | superusers cannot be changed while the node runs
            log.segment.bytes=5000                      | Set segment.bytes on each topic
            log.retention.hours=1                       | give it in milliseconds, as 'log.retention.ms'
            log.retention.ms=soon                       | log.retention.ms cannot be 'soon'; expected a whole number
            offsets.retention.minutes=999999999999999999 | offsets.retention.minutes cannot be
            group_max_session_timeout_ms=5000           | group_min_session_timeout_ms (6000) is above
            log_levels=dev.weir=loud                    | expected LOGGER=LEVEL
            default_topic_partitions=8                  | are one setting
            client_state_max_bytes=999999999999999      | cannot be above the heap
            num.io.threads=0                            | num.io.threads cannot be '0'
            """)
    void aRefusalNamesItsCauseAndChangesNothing(String change, String message) {
        assertThatThrownBy(() -> broker.alter(CLUSTER, "num.partitions=7", change))
                .hasMessageContaining(message);
        assertThat(describe(CLUSTER).entries()).isEmpty();
    }

    @Test
    void theClustersValueMustSuitEachNodesOwn() {
        broker.alter(NODE, "group_min_session_timeout_ms=50000");
        assertThatThrownBy(() -> broker.alter(CLUSTER, "group_max_session_timeout_ms=40000"))
                .hasMessageContaining("(50000) is above");
    }

    @Test
    void aTrialChangesNothing() {
        var change = new AlterConfigOp(new ConfigEntry("num.partitions", "7"), AlterConfigOp.OpType.SET);
        TestBroker.get(broker.admin()
                .incrementalAlterConfigs(Map.of(CLUSTER, List.of(change)), new AlterConfigsOptions().validateOnly(true))
                .all());
        assertThat(shown(NODE, "num.partitions")).isEqualTo("1 DEFAULT_CONFIG");
    }

    @Test
    void anOldToolEditsOneValueAndWritesAllBack() {
        broker.alter(NODE, "fetch_max_bytes=5000", "log_level=warn");
        var resource = new AlterConfigsRequestData.AlterConfigsResource()
                .setResourceType(NODE.type().id())
                .setResourceName("1");
        describe(NODE)
                .entries()
                .forEach(entry -> resource.configs()
                        .add(new AlterConfigsRequestData.AlterableConfig()
                                .setName(entry.name())
                                .setValue(entry.name().equals("fetch.max.bytes") ? "6000" : entry.value())));
        var request = new AlterConfigsRequestData();
        request.resources().add(resource);

        assertThat(broker.connect()
                        .call(request, 2, AlterConfigsResponseData.class)
                        .responses()
                        .get(0)
                        .errorMessage())
                .isNull();

        assertThat(describe(NODE).entries())
                .filteredOn(entry -> entry.source() == ConfigEntry.ConfigSource.DYNAMIC_BROKER_CONFIG)
                .map(entry -> entry.name() + "=" + entry.value())
                .containsExactlyInAnyOrder("fetch_max_bytes=6000", "fetch.max.bytes=6000", "log_level=warn");
    }

    @Test
    void loggersAreAnotherViewOfTheNodesLevels() {
        broker.alter(LOGGERS, "root=WARN", "dev.weir.broker=DEBUG");
        broker.restart();

        assertThat(describe(LOGGERS).entries())
                .map(entry -> entry.name() + "=" + entry.value())
                .contains("root=WARN", "dev.weir.log=WARN", "dev.weir.broker=DEBUG", "dev.weir.broker.net=DEBUG");
        assertThat(shown(NODE, "log_level")).isEqualTo("warn DYNAMIC_BROKER_CONFIG");
        assertThatThrownBy(() -> broker.alter(LOGGERS, "dev.weir=LOUD")).hasMessageContaining("expected LOGGER=LEVEL");

        broker.alter(LOGGERS, "root", "dev.weir.broker");
        assertThat(describe(NODE).entries())
                .noneMatch(entry -> entry.source() == ConfigEntry.ConfigSource.DYNAMIC_BROKER_CONFIG);
    }

    @Test
    void aValueThatKeepsClientsOutIsUndoneByAStartWithoutIt() {
        broker.alter(CLUSTER, "kafka_connections_max=1");
        broker.close();

        broker = TestBroker.start(directory, "ignore_dynamic_settings=true");
        broker.connect().call(new ApiVersionsRequestData(), 0, ApiVersionsResponseData.class);
        assertThat(shown(NODE, "kafka_connections_max")).isEqualTo("null DEFAULT_CONFIG");
        broker.alter(CLUSTER, "kafka_connections_max");
        assertThat(describe(CLUSTER).entries()).isEmpty();
    }

    @Test
    void whatALaterReleaseStoredIsLeftOut() {
        var stored = new DynamicSettings(
                Map.of("novel", "1", "log_level", "whisper", "shards", "9", "num.partitions", "4"), Map.of());
        assertThat(stored.over(NodeSettings.CATALOG.defaults()).overrides())
                .isEqualTo(Map.of("default_topic_partitions", "4"));
    }
}
