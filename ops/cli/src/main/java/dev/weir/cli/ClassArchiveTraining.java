package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.cli.logging.NodeLog;
import dev.weir.cli.terminal.StopRequest;
import dev.weir.cli.terminal.Terminal;
import dev.weir.connectors.http.HttpListeners;
import dev.weir.embedded.Weir;
import dev.weir.http.HttpReply;
import dev.weir.nodesettings.NodeSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** Runs the usual commands once, on a private node, so that the launcher can archive the classes that they load. */
public final class ClassArchiveTraining {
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
        }
        // What `weir run` serves its endpoints with.
        HttpListeners.serve(
                        InetSocketAddress.createUnresolved("127.0.0.1", 0),
                        "/ping",
                        () -> HttpReply.of(200, HttpReply.TEXT, "pong".getBytes(UTF_8)))
                .close();
        NodeLog.start(NodeSettings.CATALOG.defaults());
        LoggerFactory.getLogger(ClassArchiveTraining.class).info("Rehearsed");
    }

    private static void run(String commandLine) {
        var input = new ByteArrayInputStream("{\"id\":1}\n".getBytes(UTF_8));
        var terminal = new Terminal(input, System.out, System.err, () -> false, Map.of(), new StopRequest());
        WeirCommand.run(terminal, commandLine.split(" ", -1));
    }
}
