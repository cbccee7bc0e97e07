package dev.weir.harness;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Ways to run the {@code weir} command. */
public final class WeirProcess {
    private static final Pattern HTTP_URL = Pattern.compile("health checks at (https?://[\\d.:]+)");

    private WeirProcess() {}

    /** The checkout's launcher, as a user runs it. */
    public static Program launcher() {
        return Program.of(Checkout.root().resolve("weir").toString());
    }

    /** The command from this JVM's class path, which needs no second build. */
    public static Program fromClassPath() {
        return fromClassPath("-Xmx512m", "-XX:+UseSerialGC");
    }

    /** Likewise, with the launcher's collector. As under the launcher, it ends at its first OutOfMemoryError. */
    public static Program withHeap(String size) {
        return fromClassPath("-Xmx" + size, "-XX:+UseG1GC", "-XX:+ExitOnOutOfMemoryError");
    }

    private static Program fromClassPath(String... memoryOptions) {
        return Program.of(Checkout.java())
                .with(memoryOptions)
                .with(
                        "-XX:TieredStopAtLevel=1",
                        "--enable-native-access=ALL-UNNAMED",
                        "-Dsun.misc.unsafe.memory.access=allow",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "dev.weir.cli.Main");
    }

    /** A node, not yet started, that keeps its log in the directory and its data in {@code data} below it. */
    public static BrokerProcess serve(Program weir, Path directory, String... options) {
        return serve(weir, directory, Ports.free(), options);
    }

    static BrokerProcess serve(Program weir, Path directory, int port, String... options) {
        Program serve = weir.with("serve", "--listen", Ports.LOOPBACK + ":" + port)
                .with("--data-dir", directory.resolve("data").toString())
                .with(options)
                .withVariable(MachineFaults.DIRECTORY_VARIABLE, directory.toString());
        if (!List.of(options).contains("--http")) {
            serve = serve.with("--http", Ports.LOOPBACK + ":0");
        }
        return new BrokerProcess(serve, port, directory.resolve("weir.log"));
    }

    /** Where the node's latest run serves HTTP. It is logged just after the node begins to answer Kafka clients. */
    public static String httpUrl(BrokerProcess node) throws IOException {
        String log = node.log();
        return HTTP_URL.matcher(log)
                .results()
                .map(found -> found.group(1))
                .reduce((earlier, later) -> later)
                .orElseThrow(() -> new IllegalStateException("The node has named no HTTP address:\n" + log));
    }
}
