package dev.weir.systemtests.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.MessagingServer;
import dev.weir.harness.Ports;
import dev.weir.harness.RestartableServer;
import dev.weir.pipeline.Pipeline;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import org.junit.jupiter.api.Test;

/** For the inputs of a {@link MessagingServer}, whose {@link #input} has the server's password and port in it. */
abstract class BrokerInputContract extends InputContract {
    /** For a server that by default sends fewer unacknowledged messages than this. */
    final void assertThatOneWindowTakes(int count, String input) throws Exception {
        create();
        feed(Sample.range(0, count));
        Pipeline pipeline = start("""
                input: {%s}
                buffer: {system_window: {size: 1h, timestamp_mapping: root = "2200-01-01T00:00:00Z"}}
                pipeline: {processors: [{mapping: 'root = if batch_index() == 0 { {"n": batch_size()} } else { deleted() }'}]}
                output: {sink: {}}
                """.formatted(input));
        await("all are in the window", () -> pipeline.count("input_received") == count);
        pipeline.close();
        assertThat(sink.written).containsExactly(count);
    }

    abstract MessagingServer broker();

    @Override
    protected final Optional<RestartableServer> server() {
        return Optional.of(restartable());
    }

    RestartableServer restartable() {
        return broker();
    }

    @Override
    protected final List<String> secrets() {
        return List.of(MessagingServer.PASSWORD);
    }

    @Override
    protected final Optional<String> inputWithWrongSecret() {
        return Optional.of(input().replace(MessagingServer.PASSWORD, WRONG_SECRET));
    }

    /** The YAML of {@link #input}, which is in flow style, with more fields. */
    final String inputWith(String fields) {
        return input().replaceFirst("}$", Matcher.quoteReplacement(", " + fields + "}"));
    }

    /** Runs an input into the sink, and waits until it is connected. */
    final Pipeline startReady(String input, String moreYaml) {
        Pipeline pipeline = start("input: {" + input + "}\noutput: {sink: {}}\n" + moreYaml);
        await("it is ready", pipeline::isReady);
        return pipeline;
    }

    @Override
    final void assertNamesTheRefusedLogin(String failure) {
        assertThat(failure).containsAnyOf("Authorization Violation", "Not authorized", "ACCESS_REFUSED", "WRONGPASS");
    }

    @Test
    final void overTlsItTrustsOnlyTheRightAuthorityAndName() throws Exception {
        create();
        String trusting = overTls("root_cas_file: '" + broker().certificate() + "'");
        for (String wrong : List.of(overTls(""), trusting.replace(Ports.LOOPBACK, "localhost"))) {
            Pipeline refused = start("input: {" + wrong + "}\noutput: {sink: {}}");
            await("it fails", () -> refused.status().lastFailure().isPresent());
            assertThat(refused.status().lastFailure().orElseThrow().message())
                    .containsAnyOf("PKIX", "No name matching", "No subject alternative");
            refused.close();
        }

        startReady(overTls("skip_cert_verify: true").replace(Ports.LOOPBACK, "localhost"), "")
                .close();
        startReady(trusting, "");
        feed(Sample.range(0, 3));
        awaitWritten(0, 3);
    }

    private String overTls(String settings) {
        return inputWith("tls: {enabled: true, " + settings + "}")
                .replace(":" + broker().port(), ":" + broker().tlsPort());
    }
}
