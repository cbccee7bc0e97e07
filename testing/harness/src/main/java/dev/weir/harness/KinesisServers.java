package dev.weir.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** kinesis-local, and dynalite for DynamoDB, on loopback, as {@code scripts/install/kinesis} installs them. */
public record KinesisServers(List<RunningProgram> programs, String kinesisEndpoint, String dynamoEndpoint)
        implements AutoCloseable {
    /** kinesis-local has no option for its address. */
    private static final String ON_LOOPBACK = """
            const prototype = require("net").Server.prototype, original = prototype.listen;
            prototype.listen = function (first, ...rest) {
              return original.call(this, first.port ?? first, "127.0.0.1", ...rest.filter((each) => each instanceof Function));
            };""";

    public static KinesisServers start(Path directory) throws IOException, InterruptedException {
        return start(directory, Program.of("node"));
    }

    static KinesisServers start(Path directory, Program node) throws IOException, InterruptedException {
        Path modules = Checkout.installed("kinesis").resolve("node_modules");
        int kinesisPort = Ports.free();
        int dynamoPort = Ports.free();
        RunningProgram kinesis = node.with(
                        "-r",
                        Files.writeString(directory.resolve("loopback.cjs"), ON_LOOPBACK)
                                .toString())
                .with(modules.resolve("kinesis-local/main.js").toString())
                .withVariable("KINESIS_MOCK_PLAIN_PORT", "" + kinesisPort)
                .withVariable("KINESIS_MOCK_TLS_PORT", "" + Ports.free())
                .withVariable(
                        "KINESIS_MOCK_CERT_PATH",
                        modules.resolve("kinesis-local/server.json").toString())
                .withVariable("SHARD_LIMIT", "1000")
                .withVariable("CREATE_STREAM_DURATION", "0ms")
                .start(directory.resolve("kinesis.log"));
        RunningProgram dynamo = Program.of(
                        "node", modules.resolve("dynalite/cli.js").toString())
                .with("--host", Ports.LOOPBACK, "--port", "" + dynamoPort, "--createTableMs", "0")
                .start(directory.resolve("dynamo.log"));
        String host = "http://" + Ports.LOOPBACK + ":";
        return new KinesisServers(
                List.of(kinesis.awaitPort(kinesisPort), dynamo.awaitPort(dynamoPort)),
                host + kinesisPort,
                host + dynamoPort);
    }

    @Override
    public void close() {
        programs.forEach(RunningProgram::close);
    }
}
