package dev.weir.connectors.s3;

import dev.weir.connectors.aws.AwsClients;
import dev.weir.connectors.checkpoint.Deletions;
import dev.weir.connectors.checkpoint.UnwrittenBatches;
import dev.weir.connectors.file.Scanner;
import dev.weir.connectors.file.Scanners;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.UnrecoverableException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Reads the objects of a bucket in the order of their keys. After a failure it goes on with the object that it was in. */
final class S3Input implements Input {
    private static final Duration REQUEST_TIME = Duration.ofSeconds(30);
    private static final int PRECONDITION_FAILED = 412;

    private final Config config;
    private final Context context;
    private final String bucket;
    private final Scanner scanner;
    private final AwsClients clients = new AwsClients();
    private final S3Client s3;
    private final Deletions deletions;

    private @Nullable String lastKey;

    S3Input(Config config, Context context) {
        this.config = config;
        this.context = context;
        this.deletions = new Deletions(context);
        this.bucket = config.get(S3Fields.SOURCE_BUCKET);
        this.scanner = Scanners.ofWholeByDefault(config, context);
        this.s3 =
                clients.build(S3Client.builder().forcePathStyle(config.get(S3Fields.PATH_STYLE)), REQUEST_TIME, config);
    }

    @Override
    public InputPolicy policy() {
        return InputPolicy.DEFAULT.withEnd(true).withReplayedNacks(config.get(InputPolicy.AUTO_REPLAY_NACKS));
    }

    @Override
    public void run(Intake intake) throws IOException, InterruptedException, UnrecoverableException {
        try {
            for (ListObjectsV2Response page : s3.listObjectsV2Paginator(request -> request.bucket(bucket)
                    .prefix(config.get(S3Fields.PREFIX).orElse(null))
                    .startAfter(lastKey)
                    .encodingType("url"))) {
                intake.connected();
                for (S3Object listed : page.contents()) {
                    deletions.runDue();
                    // Consoles make such an object to show a folder.
                    if (!listed.key().endsWith("/") || listed.size() > 0) {
                        read(listed.key(), intake);
                    }
                    lastKey = listed.key();
                }
            }
            lastKey = null;
            deletions.finish();
        } catch (SdkException e) {
            throw AwsClients.failure("read the S3 bucket '" + bucket + "'", e);
        }
    }

    @Override
    public void close() throws IOException {
        try (clients) {
            deletions.close();
        }
    }

    private void read(String key, Intake intake) throws IOException, InterruptedException, UnrecoverableException {
        try (S3Download download = new S3Download(s3, bucket, key)) {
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
            if (config.get(S3Fields.DELETE_OBJECTS)) {
                String eTag = download.eTag();
                deletions.add(unwritten.finish(), () -> deleteIfSame(key, eTag));
            }
        } catch (NoSuchKeyException e) {
            context.logger().warn("s3://{}/{} was deleted before it could be read", bucket, key);
        }
    }

    /** An object that was replaced since it was read stays, for the next run. */
    private void deleteIfSame(String key, String eTag) throws IOException {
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
