package dev.weir.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class CommandOutputTest {
    private static final String HOSTILE = "a\033[2J\n\233\177" + (char) 0x202e + "é";

    private static String print(CommandOutput printout, OutputFormat format) {
        var out = new ByteArrayOutputStream();
        printout.print(format, out);
        return out.toString(UTF_8);
    }

    @Test
    void aReportAlignsItsTablesAndIsOneJsonObject() {
        DetailsOutput report = new DetailsOutput()
                .fact("topic", "orders")
                .table("partitions", new TableOutput("id", "replicas", "leader").row(1234, List.of(1, 2), null))
                .table("configs", new TableOutput("key"));

        assertThat(print(report, OutputFormat.TABLE)).isEqualTo("""
                topic: orders

                ID    REPLICAS  LEADER
                1234  1,2       -
                """);
        assertThat(print(report, OutputFormat.JSON)).isEqualTo("""
                {"topic":"orders","partitions":[{"id":1234,"replicas":[1,2],"leader":null}],"configs":[]}
                """);
    }

    @Test
    void controlCharactersNeverReachTheTerminal() {
        TableOutput table = new TableOutput("group").row(HOSTILE);

        assertThat(print(table, OutputFormat.TABLE)).isEqualTo("GROUP\na\\u001b[2J\\u000a\\u009b\\u007f\\u202eé\n");
        assertThat(print(table, OutputFormat.JSON))
                .isEqualToIgnoringCase("[{\"group\":\"a\\u001b[2J\\n\\u009b\\u007f\\u202eé\"}]\n");
    }
}
