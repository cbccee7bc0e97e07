package dev.weir.connectors.s3;

import dev.weir.connectors.aws.AwsClients;
import dev.weir.connectors.checkpoint.Deletions;
import dev.weir.connectors.checkpoint.UnwrittenBatches;
import dev.weir.connectors.file.Scanner;
import dev.weir.connectors.file.Scanners;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.UnrecoverableException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Reads objects into the pipeline, whether a listing or a notification has named them, and deletes them if it should. */
final class S3Objects implements AutoCloseable {
    private static final Duration REQUEST_TIME = Duration.ofSeconds(30);
    private static final int PRECONDITION_FAILED = 412;

    final S3Client s3;
    final Deletions deletions;

    private final Config config;
    private final Context context;
    private final Scanner scanner;
    private final AwsClients clients = new AwsClients();

    S3Objects(Config config, Context context) {
        this.config = config;
        this.context = context;
        this.deletions = new Deletions(context);
        this.scanner = Scanners.ofWholeByDefault(config, context);
        this.s3 =
                clients.build(S3Client.builder().forcePathStyle(config.get(S3Fields.PATH_STYLE)), REQUEST_TIME, config);
    }

    @Override
    public void close() throws IOException {
        try (clients) {
            deletions.close();
        }
    }

    /**
     * Completes with whether all of the object is written.
     *
     * @throws UnrecoverableException if it does not parse
     */
    CompletableFuture<Boolean> read(String bucket, String key, Intake intake)
            throws IOException, InterruptedException, UnrecoverableException {
        try (S3Download download = new S3Download(s3, bucket, key)) {
            // Consoles make such an object to show a folder.
            if (key.endsWith("/") && download.available() == 0) {
                return CompletableFuture.completedFuture(true);
            }
            Map<String, Object> metadata = download.metadata();
            UnwrittenBatches unwritten = new UnwrittenBatches();
            try {
                scanner.forName(key)
                        .scan(
                                download,
                                message -> unwritten.add(intake.submit(List.of(Scanner.described(message, metadata)))));
            } catch (IOException e) {
                download.requireUnbroken();
                throw new UnrecoverableException("Cannot read s3://" + bucket + "/" + key + ": " + e.getMessage());
            }
            download.requireUnbroken();
            CompletableFuture<Boolean> written = unwritten.finish();
            if (config.get(S3Fields.DELETE_OBJECTS)) {
                String eTag = download.eTag();
                deletions.add(written, () -> deleteIfSame(bucket, key, eTag));
            }
            return written;
        } catch (NoSuchKeyException e) {
            context.logger().warn("s3://{}/{} was deleted before it could be read", bucket, key);
            return CompletableFuture.completedFuture(true);
        }
    }

    /** An object that was replaced since it was read stays, for the next run. */
    private void deleteIfSame(String bucket, String key, String eTag) throws IOException {
        try {
            s3.deleteObject(request -> request.bucket(bucket).key(key).ifMatch(eTag));
        } catch (NoSuchKeyException e) {
            // As was wanted.
        } catch (SdkException e) {
            if (!(e instanceof S3Exception refusal && refusal.statusCode() == PRECONDITION_FAILED)) {
                throw AwsClients.failure("delete s3://" + bucket + "/" + key, e);
            }
            context.logger().info("s3://{}/{} has changed since it was read, and is kept", bucket, key);
        }
    }
}
