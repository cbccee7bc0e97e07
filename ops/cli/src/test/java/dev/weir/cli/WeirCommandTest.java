package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.terminal.StopRequest;
import dev.weir.cli.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WeirCommandTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    private Map<String, String> environment = Map.of();

    private int weir(String commandLine) {
        var terminal = new Terminal(
                InputStream.nullInputStream(),
                out,
                new PrintStream(err, true, UTF_8),
                () -> false,
                environment,
                new StopRequest());
        return WeirCommand.run(terminal, commandLine.split(" ", -1));
    }

    @Test
    void printsItsVersion() {
        assertThat(weir("--version")).isZero();
        assertThat(out.toString(UTF_8)).matches("weir \\d+\\.\\d+\\.\\d+\\S*\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "topic create",
                "topic list",
                "topic describe",
                "topic alter",
                "topic delete",
                "topic produce",
                "topic consume",
                "topic trim",
                "group list",
                "group describe",
                "group seek",
                "group delete",
                "lag"
            })
    void everyCommandHasHelpWithAnExample(String command) {
        assertThat(weir(command + " --help")).isZero();
        assertThat(out.toString(UTF_8))
                .contains("--brokers", "--format")
                .containsSubsequence("Examples:", "weir " + command);
        assertThat(err.size()).isZero();
    }

    @Test
    void aBranchAloneListsItsCommandsAsWrongUsage() {
        assertThat(weir("group")).isEqualTo(2);
        assertThat(err.toString(UTF_8)).contains("seek");
        assertThat(out.size()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            topci list                                    | Did you mean 'topic'?
            topic craete t                                | Did you mean 'create'?
            topic lsit                                    | 'weir topic' has no command 'lsit'. Did you mean 'list'?
            topic desc t                                  | Did you mean 'describe'?
            topic remove t                                | Did you mean 'delete'?
            topic xy                                      | See 'weir topic --help'
            group reset g                                 | Did you mean 'seek'?
            cluster config sett a=b                       | Did you mean 'set'?
            cluster reset                                 | See 'weir cluster --help'
            consume t                                     | Did you mean 'topic consume'?
            ls                                            | See 'weir --help'
            list                                          | See 'weir --help'
            rm t                                          | See 'weir --help'
            lg                                            | Did you mean 'lag'?
            topic list --borkers=b:1                      | Did you mean '--brokers'?
            topic consume t -f %x                         | --template cannot have '%x'
            topic consume t -f %v --format json           | not both
            topic consume t --from -5 --group g           | must be start or end
            topic consume t --partitions 3-1              | expected numbers and ranges
            topic produce t -K : -k a                     | cannot go with --key
            group seek g --to -5                          | --to cannot be '-5'
            cluster recover --lost 2                      | no terminal to ask on
            storage repair                                | no terminal to ask on
            storage take-over --data-dir . --set cloud_storage_url=file:///none | no terminal to ask on
            serve --listen 9092                           | '9092' is not HOST:PORT
            serve --advertise 127.0.0.1:0                 | --advertise needs
            serve --advertise 0.0.0.0:9092                | --advertise needs
            serve --set shard=1                           | --set: unknown setting 'shard'; did you mean 'shards'?
            serve --set shards                            | --set cannot be 'shards'; expected KEY=VALUE
            serve --config no-such.yaml                   | Cannot read no-such.yaml: no such file
            serve --http 9644                             | --http: '9644' is not HOST:PORT
            lag --max-time-lag 5                          | --max-time-lag needs a duration
            lag --watch --max-wait 5m                     | Choose one of
            lag --http 192.0.2.1:9644                     | add --allow-anonymous
            lag --http 9644                               | --http: '9644' is not HOST:PORT
            lag --window 1s                               | --window must be at least 2s
            lag --brokers 127.0.0.1                       | Cannot use --brokers '127.0.0.1'
            topic create                                  | Missing required parameter: 'NAME'
            topic list --format xml                       | --format
            topic list --timeout 0                        | --timeout must be between
            topic list --brokers 127.0.0.1                | Cannot use --brokers '127.0.0.1'
            topic alter t                                 | Nothing to change
            topic trim t                                  | Missing required argument
            topic trim t --all --offset 1                 | mutually exclusive
            topic trim t --all                            | no terminal to ask on
            topic trim t --offset -1 --yes                | cannot be negative
            topic trim t --before 2025-01-31T12:00 --yes  | expected a time with its zone
            topic produce t no-such-file                  | Cannot read no-such-file: no such file
            topic produce t -k a --key-field b            | not both
            topic trim t --before 1517363399 --yes        | --before cannot be '1517363399'
            topic produce t -k \ufffd                     | not valid text in this locale
            topic produce t --delimiter ;                 | add --input csv
            topic produce t --input csv --delimiter ab    | expected one character
            topic produce t -H a                          | expected KEY=VALUE
            topic consume t --from yesterday              | --from cannot be 'yesterday'
            topic consume t --from 5 --group g            | use 'weir group seek'
            topic consume t --count 0                     | at least 1
            group seek g                                  | Missing required option: '--to=POSITION'
            """)
    void wrongUsageGetsOneLineAndExitCodeTwo(String commandLine, String message) {
        assertThat(weir(commandLine)).isEqualTo(2);
        assertThat(err.toString(UTF_8)).startsWith("weir: ").contains(message).hasLineCount(1);
        assertThat(out.size()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"topic list", "topic produce t", "topic consume t", "group list"})
    void aSilentBrokerFailsWithinTheTimeout(String command) throws IOException {
        try (var silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            String address = "127.0.0.1:" + silent.getLocalPort();

            assertThat(weir(command + " --timeout 1 --brokers " + address)).isEqualTo(1);
            assertThat(err.toString(UTF_8))
                    .startsWith("weir: No answer from " + address + " within 1 s")
                    .hasLineCount(1);
        }
    }

    @ParameterizedTest
    @CsvSource({"topic ls, from-the-variable", "group rm g -b from-the-option, from-the-option"})
    void theEnvironmentNamesTheBrokersUnlessAnOptionDoes(String commandLine, String used) {
        environment = Map.of("WEIR_BROKERS", "from-the-variable");

        assertThat(weir(commandLine)).isEqualTo(2);
        assertThat(err.toString(UTF_8)).contains("Cannot use --brokers '" + used + "'");
    }
}
