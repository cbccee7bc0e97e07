package dev.weir.connectors.s3;

import dev.weir.connectors.aws.AwsClients;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.UnrecoverableException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Reads the objects of a bucket in the order of their keys. After a failure it goes on with the object that it was in. */
final class S3Input implements Input {
    private final Config config;
    private final String bucket;
    private final S3Objects objects;

    private @Nullable String lastKey;

    S3Input(Config config, Context context) {
        this.config = config;
        // Not left to lint, which often runs without the variable that names the bucket.
        this.bucket = config.get(S3Fields.SOURCE_BUCKET)
                .orElseThrow(() -> new IllegalArgumentException("aws_s3 needs either bucket or sqs.url"));
        this.objects = new S3Objects(config, context);
    }

    @Override
    public InputPolicy policy() {
        return InputPolicy.DEFAULT.withEnd(true).withReplayedNacks(config.get(InputPolicy.AUTO_REPLAY_NACKS));
    }

    @Override
    public void run(Intake intake) throws IOException, InterruptedException, UnrecoverableException {
        try {
            for (ListObjectsV2Response page : objects.s3.listObjectsV2Paginator(request -> request.bucket(bucket)
                    .prefix(config.get(S3Fields.PREFIX).orElse(null))
                    .startAfter(lastKey)
                    .encodingType("url"))) {
                intake.connected();
                for (S3Object listed : page.contents()) {
                    objects.deletions.runDue();
                    // Consoles make such an object to show a folder.
                    if (!listed.key().endsWith("/") || listed.size() > 0) {
                        var unused = objects.read(bucket, listed.key(), intake);
                    }
                    lastKey = listed.key();
                }
            }
            lastKey = null;
            objects.deletions.finish();
        } catch (SdkException e) {
            throw AwsClients.failure("read the S3 bucket '" + bucket + "'", e);
        }
    }

    @Override
    public void close() throws IOException {
        objects.close();
    }
}
