package dev.weir.connectors.s3;

import dev.weir.connectors.aws.AwsClients;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.UploadPartResponse;
import software.amazon.awssdk.utils.Md5Utils;

/** Uploads the messages of a batch one after another, and stops at the first that fails. */
final class S3Output implements Output {
    /** S3 wants 5 MiB or more in each part but the last, and at most 10,000 parts. */
    private static final int PART_BYTES = 8 << 20;

    private final Config config;

    private final AwsClients clients = new AwsClients();
    private final S3Client s3;

    S3Output(Config config) {
        this.config = config;

        // Many other servers reject the trailing checksums that the SDK would add unasked. All verify Content-MD5.
        this.s3 = clients.build(
                S3Client.builder()
                        .forcePathStyle(config.get(S3Fields.PATH_STYLE))
                        .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED),
                config.get(S3Fields.TIMEOUT),
                config);
    }

    @Override
    public OutputPolicy policy() {
        return OutputPolicy.of(OutputPolicy.Order.KEPT)
                .withMaxInFlight(config.get(S3Fields.MAX_IN_FLIGHT))
                .withBatching(config.get(BatchPolicy.FIELD));
    }

    /** A listing says why it is refused, which a HEAD request cannot. A role that may only write is refused it too. */
    @Override
    public void connect() throws IOException {
        String bucket = config.get(S3Fields.BUCKET).constant().orElse(null);
        if (bucket == null) {
            return;
        }
        try {
            s3.listObjectsV2(request -> request.bucket(bucket).maxKeys(1));
        } catch (SdkException e) {
            if (!(e instanceof S3Exception refusal
                    && "AccessDenied".equals(refusal.awsErrorDetails().errorCode()))) {
                throw AwsClients.failure("use the S3 bucket '" + bucket + "'", e);
            }
        }
    }

    @Override
    public void write(List<Message> batch) throws PartialWriteException {
        for (int index = 0; index < batch.size(); index++) {
            String bucket = config.get(S3Fields.BUCKET).toString();
            try {
                ObjectHeaders object = new ObjectHeaders(config, batch, index);
                bucket = object.bucket();
                upload(bucket, object, batch.get(index).bytes());
            } catch (SdkException | IllegalArgumentException | UncheckedIOException e) {
                throw PartialWriteException.stoppedAt(
                        index, AwsClients.failure("write to the S3 bucket '" + bucket + "'", e));
            }
        }
    }

    @Override
    public void close() throws IOException {
        clients.close();
    }

    private void upload(String bucket, ObjectHeaders object, byte[] bytes) {
        String key = object.key();
        String checksum = checksumFor(bucket);
        if (bytes.length <= PART_BYTES) {
            s3.putObject(
                    request -> request.bucket(bucket)
                            .key(key)
                            .contentType(object.contentType())
                            .checksumAlgorithm(checksum)
                            .contentMD5(checksum == null ? md5Of(bytes, 0) : null)
                            .overrideConfiguration(object.headers()),
                    partOf(bytes, 0));
            return;
        }
        String upload = s3.createMultipartUpload(request -> request.bucket(bucket)
                        .key(key)
                        .contentType(object.contentType())
                        .checksumAlgorithm(checksum)
                        .overrideConfiguration(object.headers()))
                .uploadId();
        try {
            List<CompletedPart> parts = IntStream.rangeClosed(0, (bytes.length - 1) / PART_BYTES)
                    .mapToObj(part -> uploadPart(bucket, key, upload, bytes, part))
                    .toList();
            s3.completeMultipartUpload(request ->
                    request.bucket(bucket).key(key).uploadId(upload).multipartUpload(all -> all.parts(parts)));
        } catch (RuntimeException failure) {
            // Parts that are left behind are billed, and no listing of the bucket shows them.
            try {
                s3.abortMultipartUpload(
                        request -> request.bucket(bucket).key(key).uploadId(upload));
            } catch (SdkException e) {
                failure.addSuppressed(e);
            }
            throw failure;
        }
    }

    private CompletedPart uploadPart(String bucket, String key, String upload, byte[] bytes, int part) {
        String checksum = checksumFor(bucket);
        UploadPartResponse done = s3.uploadPart(
                request -> request.bucket(bucket)
                        .key(key)
                        .uploadId(upload)
                        .partNumber(part + 1)
                        .checksumAlgorithm(checksum)
                        .contentMD5(checksum == null ? md5Of(bytes, part) : null),
                partOf(bytes, part));
        CompletedPart.Builder completed =
                CompletedPart.builder().partNumber(part + 1).eTag(done.eTag());
        if (checksum != null) {
            completed
                    .checksumCRC32(done.checksumCRC32())
                    .checksumCRC32C(done.checksumCRC32C())
                    .checksumSHA1(done.checksumSHA1())
                    .checksumSHA256(done.checksumSHA256());
        }
        return completed.build();
    }

    /** Null for an MD5, which only a directory bucket does not take. */
    private @Nullable String checksumFor(String bucket) {
        return config.get(S3Fields.CHECKSUM).orElse(bucket.endsWith("--x-s3") ? "CRC32" : null);
    }

    private static String md5Of(byte[] bytes, int part) {
        try {
            return Md5Utils.md5AsBase64(
                    partOf(bytes, part).contentStreamProvider().newStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static RequestBody partOf(byte[] bytes, int part) {
        int from = part * PART_BYTES;
        int length = Math.min(PART_BYTES, bytes.length - from);
        return RequestBody.fromContentProvider(
                () -> new ByteArrayInputStream(bytes, from, length), length, "application/octet-stream");
    }
}
