package dev.weir.harness;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** SeaweedFS as an S3 server on loopback, as {@code scripts/install/s3} installs it. It wants path-style requests. */
public record S3Server(RunningProgram program, String endpoint) implements RestartableServer, AutoCloseable {
    public static final String ACCESS_KEY = "weir";
    public static final String SECRET_KEY = "weir-test-secret";

    public static S3Server start(Path directory) throws IOException, InterruptedException {
        return start(directory, Program.of());
    }

    /** Through a command such as {@code nice}. */
    public static S3Server start(Path directory, Program wrapper) throws IOException, InterruptedException {
        int port = Ports.free();
        Program weed = wrapper.with(Checkout.installed("s3").resolve("bin/weed").toString(), "server")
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
    public void restart() throws IOException, InterruptedException {
        program.start();
        program.awaitPort(URI.create(endpoint).getPort());
    }

    public S3Client client() {
        return S3Client.builder()
                .region(Region.US_EAST_1)
                .endpointOverride(URI.create(endpoint))
                .forcePathStyle(true)
                .credentialsProvider(
                        StaticCredentialsProvider.create(AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY)))
                .build();
    }

    /** The server takes requests some time after it opens its port. */
    public void createBucket(String name) throws InterruptedException {
        try (S3Client s3 = client()) {
            for (int attemptsLeft = 300; ; attemptsLeft--) {
                try {
                    s3.createBucket(create -> create.bucket(name));
                    return;
                } catch (SdkException notYet) {
                    if (attemptsLeft == 0) {
                        throw notYet;
                    }
                    Thread.sleep(200);
                }
            }
        }
    }

    /** The {@code weir} command, with this server as its object store. */
    public Program tiering(Program weir, String url) {
        return weir.withVariable("WEIR_CLOUD_STORAGE_URL", url)
                .withVariable("WEIR_CLOUD_STORAGE_ENDPOINT", endpoint)
                .withVariable("AWS_ACCESS_KEY_ID", ACCESS_KEY)
                .withVariable("AWS_SECRET_ACCESS_KEY", SECRET_KEY)
                .withVariable("AWS_EC2_METADATA_DISABLED", "true");
    }

    @Override
    public void close() {
        program.close();
    }
}
