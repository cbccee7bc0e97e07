package dev.weir.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;

/** Runs the README's {@code ./weir} commands as written, but on free ports. */
public final class QuickStart {
    private static final String GROUP = "quickstart";
    private static final Pattern COMMAND = Pattern.compile("^\\./weir .*?(?= +#|$)", Pattern.MULTILINE);

    private QuickStart() {}

    /**
     * The first command is the node, and each of the others must succeed while it runs.
     *
     * @param shell runs one line of shell, in a directory that has {@code weir} and {@code examples}
     * @return what each command printed
     */
    public static Map<String, String> run(Program shell, Path nodeLog) throws IOException, InterruptedException {
        List<String> commands = COMMAND.matcher(Files.readString(Checkout.root().resolve("README.md")))
                .results()
                .map(MatchResult::group)
                .toList();
        int port = Ports.free();
        String address = Ports.LOOPBACK + ":" + port;
        String serve = "exec %s --listen %s --http %s:0".formatted(commands.get(0), address, Ports.LOOPBACK);
        Map<String, String> printed = new LinkedHashMap<>();
        try (BrokerProcess node = new BrokerProcess(shell.with(serve), port, nodeLog)) {
            node.start();
            awaitFirstCommit(node);
            for (String command : commands.subList(1, commands.size())) {
                String aimed = command.replaceFirst("^\\./weir (lag|(topic|group) \\w+)", "$0 --brokers " + address)
                        .replaceFirst("^\\./weir run", "$0 --set http.enabled=false");
                printed.put(command, shell.with(aimed).run().orThrow());
            }
            if (node.stop() != 0) {
                throw new IllegalStateException("The node did not stop cleanly:\n" + node.log());
            }
            printed.put(commands.get(0), node.log());
        }
        return printed;
    }

    /** Stands for the moments that a reader takes to open a second terminal, in which the pipelines get going. */
    private static void awaitFirstCommit(BrokerProcess node) throws IOException, InterruptedException {
        long deadlineNanos = System.nanoTime() + RunningProgram.PATIENCE.toNanos();
        try (Admin admin = node.clients().admin()) {
            while (admin.listConsumerGroupOffsets(GROUP)
                    .partitionsToOffsetAndMetadata()
                    .get()
                    .isEmpty()) {
                if (System.nanoTime() - deadlineNanos > 0) {
                    throw new IllegalStateException("The quickstart commits nothing:\n" + node.log());
                }
                Thread.sleep(100);
            }
        } catch (ExecutionException e) {
            throw new IllegalStateException("The node does not answer:\n" + node.log(), e);
        }
    }
}
