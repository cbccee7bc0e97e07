package dev.weir.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** SeaweedFS as an S3 server on loopback, as {@code scripts/install/s3} installs it. It wants path-style requests. */
public record S3Server(RunningProgram program, String endpoint) implements AutoCloseable {
    public static final String ACCESS_KEY = "weir";
    public static final String SECRET_KEY = "weir-test-secret";

    public static S3Server start(Path directory) throws IOException, InterruptedException {
        int port = Ports.free();
        Program weed = Program.of(Checkout.installed("s3").resolve("bin/weed").toString(), "server")
                .with(
                        "-dir=" + Files.createDirectories(directory.resolve("s3")),
                        "-ip=" + Ports.LOOPBACK,
                        "-ip.bind=" + Ports.LOOPBACK)
                .with("-master.telemetry=false", "-master.volumeSizeLimitMB=64", "-volume.max=100")
                .with("-filer", "-s3", "-s3.port=" + port, "-s3.port.grpc=" + Ports.free(), "-s3.port.iceberg=0")
                .withVariable("AWS_ACCESS_KEY_ID", ACCESS_KEY)
                .withVariable("AWS_SECRET_ACCESS_KEY", SECRET_KEY);
        for (String part : List.of("master", "volume", "filer")) {
            weed = weed.with("-" + part + ".port=" + Ports.free(), "-" + part + ".port.grpc=" + Ports.free());
        }
        return new S3Server(
                weed.start(directory.resolve("s3.log")).awaitPort(port), "http://" + Ports.LOOPBACK + ":" + port);
    }

    @Override
    public void close() {
        program.close();
    }
}
