package dev.weir.systemtests.connectors;

import dev.weir.harness.RestartableServer;
import dev.weir.harness.S3Server;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

class S3OutputInterop extends OutputContract {
    private static S3Server seaweed;

    @BeforeAll
    static void startServer(@TempDir Path directory) throws Exception {
        seaweed = S3Server.start(directory);
        seaweed.createBucket("samples");
    }

    @AfterAll
    static void stopServer() {
        seaweed.close();
    }

    @Override
    protected Destination destination() {
        return Destination.SET;
    }

    @Override
    protected Optional<RestartableServer> server() {
        return Optional.of(seaweed);
    }

    @Override
    protected List<String> secrets() {
        return List.of(S3Server.SECRET_KEY);
    }

    /** After a start the server takes some time to find its volumes, and a fallback would get what it refuses until then. */
    @Override
    protected void create() {
        try (S3Client s3 = seaweed.client()) {
            patiently()
                    .ignoreExceptionsInstanceOf(SdkException.class)
                    .until(
                            () -> s3.putObject(put -> put.bucket("samples").key("probe"), RequestBody.fromString(name)),
                            Objects::nonNull);
        }
    }

    @Override
    protected String output() {
        return "aws_s3: {bucket: samples, path: '%s/${! this.n }', endpoint: '%s', force_path_style_urls: true, max_in_flight: 8, timeout: 1m, region: us-east-1, credentials: {id: %s, secret: %s}}"
                .formatted(name, seaweed.endpoint(), S3Server.ACCESS_KEY, S3Server.SECRET_KEY);
    }

    @Override
    protected Optional<String> outputThatRefusesBadSamples() {
        return Optional.of(output().replace("this.n", "if this.bad { throw(\"bad\") } else { this.n }"));
    }

    @Override
    protected Optional<String> outputWithWrongSecret() {
        return Optional.of(output().replace(S3Server.SECRET_KEY, WRONG_SECRET));
    }

    @Override
    protected List<Integer> read() {
        try (S3Client s3 = seaweed.client()) {
            return patiently()
                    .ignoreExceptionsInstanceOf(SdkException.class)
                    .until(() -> readWith(s3), Objects::nonNull);
        }
    }

    private List<Integer> readWith(S3Client s3) {
        return s3.listObjectsV2(list -> list.bucket("samples").prefix(name + "/")).contents().stream()
                .map(object -> Sample.numberIn(
                        s3.getObjectAsBytes(get -> get.bucket("samples").key(object.key()))
                                .asByteArray()))
                .toList();
    }
}
