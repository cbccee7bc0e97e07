package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.cli.logging.NodeLog;
import dev.weir.cli.terminal.StopRequest;
import dev.weir.cli.terminal.Terminal;
import dev.weir.embedded.Weir;
import dev.weir.nodesettings.NodeSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** Runs the usual commands once, on a private node, so that the launcher can archive the classes that they load. */
public final class ClassArchiveTraining {
    private static final String PIPELINE = """
            http: {address: '127.0.0.1:0'}
            input:
              file:
                paths: ['${CONFIG_DIR}/in.jsonl']
            pipeline:
              processors:
                - mapping: |
                    root = this
                    root.name = this.name.uppercase()
                    root.class = if this.size * 2 > 1 { "large" } else { deleted() }
            output:
              broker:
                outputs:
                  - file: {path: '${CONFIG_DIR}/out.jsonl'}
                  - stdout: {}
                  - kafka_franz: {seed_brokers: ['%s'], topic: events, key: '${! this.id }'}
            """;

    private ClassArchiveTraining() {}

    public static void main(String[] args) throws IOException {
        try (Weir weir = Weir.builder()
                .http("127.0.0.1:0")
                .set("storage_min_free_bytes", "0")
                .start()) {
            String brokers = " --brokers " + weir.bootstrapServers();
            run("topic produce events --key-field id" + brokers);
            run("topic create orders -p 2" + brokers);
            run("topic consume events --group readers --until-end" + brokers);
            run("topic describe events --format json" + brokers);
            run("topic trim events --before 1h --yes" + brokers);
            run("group describe readers" + brokers);
            run("lag" + brokers);
            run("serve --help");
            runPipeline(weir.bootstrapServers());
        }
        new NodeLog().start(NodeSettings.CATALOG.defaults());
        LoggerFactory.getLogger(ClassArchiveTraining.class).info("Rehearsed");
    }

    private static void runPipeline(String brokers) throws IOException {
        Path directory = Files.createTempDirectory("weir-rehearsal");
        Path input = Files.writeString(directory.resolve("in.jsonl"), "{\"id\":1,\"size\":1.5,\"name\":\"a\"}\n");
        Path config = Files.writeString(directory.resolve("pipeline.yaml"), PIPELINE.formatted(brokers));
        try {
            runWith("run", config.toString());
        } finally {
            for (Path made : List.of(input, config, directory.resolve("out.jsonl"), directory)) {
                Files.deleteIfExists(made);
            }
        }
    }

    private static void run(String commandLine) {
        runWith(commandLine.split(" ", -1));
    }

    private static void runWith(String... arguments) {
        var input = new ByteArrayInputStream("{\"id\":1}\n".getBytes(UTF_8));
        var terminal = new Terminal(input, System.out, System.err, () -> false, Map.of(), new StopRequest());
        WeirCommand.run(terminal, arguments);
    }
}
