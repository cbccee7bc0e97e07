package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Program;
import dev.weir.harness.WeirProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.requests.FetchResponse;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** librdkafka, which shares no code with the Java client. */
class KcatInterop extends SharedBroker {
    @Override
    BrokerProcess prepare(Path directory) {
        return WeirProcess.serve(WeirProcess.fromClassPath(), directory);
    }

    private String kcat(String input, String... arguments) throws Exception {
        return Program.of("kcat", "-q", "-b", broker.bootstrapServers())
                .with(arguments)
                .run(input)
                .orThrow();
    }

    private String readInGroup(String group, String topic) throws Exception {
        return kcat("", "-X", "auto.offset.reset=earliest", "-e", "-G", group, topic);
    }

    @ParameterizedTest
    @EnumSource(CompressionType.class)
    void theEarthquakesSurviveKill9InEveryCodec(CompressionType codec) throws Exception {
        String topic = "quakes-" + codec.name;
        kcat(
                Earthquakes.text(),
                "-P",
                "-t",
                topic,
                "-z",
                codec.name,
                "-X",
                "linger.ms=1000",
                "-X",
                "enable.idempotence=true");
        assertThat(readInGroup("before", topic)).isEqualTo(Earthquakes.text());

        broker.kill();
        broker.start();

        // librdkafka falls back to no compression, without a word, if the broker's API versions displease it.
        var stored = new Wire(broker.bootstrapServers()).fetch(new TopicPartition(topic, 0), 0);
        List<CompressionType> storedCodecs = new ArrayList<>();
        FetchResponse.recordsOrFail(stored).batches().forEach(batch -> storedCodecs.add(batch.compressionType()));
        assertThat(storedCodecs).containsOnly(codec);

        assertThat(readInGroup("after", topic)).isEqualTo(Earthquakes.text());
        kcat("aftershock\n", "-P", "-t", topic);
        assertThat(readInGroup("before", topic)).isEqualTo("aftershock\n");
    }
}
