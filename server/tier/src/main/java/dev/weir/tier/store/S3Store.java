package dev.weir.tier.store;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.retry.RetryMode;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.NoSuchUploadException;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.utils.Md5Utils;

/** A prefix in a bucket of S3, or of a service that speaks its protocol. */
public final class S3Store implements ObjectStore {
    /** S3 wants at least 5 MiB in each part but the last, and at most 10,000 parts. */
    private static final long PART_BYTES = 16L * 1024 * 1024;

    private static final int MOST_KEYS_PER_DELETE = 1000;
    private static final int NOT_FOUND = 404;
    private static final int PAST_THE_END = 416;
    private static final Duration CONNECT_TIME = Duration.ofSeconds(5);
    private static final Duration SILENCE = Duration.ofSeconds(20);
    /** A socket's timeout does not cover writing. */
    private static final Duration ATTEMPT_TIME = Duration.ofMinutes(2);

    private final S3Client client;
    private final String bucket;
    private final String prefix;

    private S3Store(S3Client client, String bucket, String prefix) {
        this.client = client;
        this.bucket = bucket;
        this.prefix = prefix;
    }

    /** The place is BUCKET or BUCKET/PREFIX. Credentials come from where the AWS SDK looks for them. */
    public static ObjectStore open(String place, Optional<String> endpoint, Optional<String> region)
            throws StoreException {
        S3ClientBuilder builder = S3Client.builder()
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .connectionTimeout(CONNECT_TIME)
                        .socketTimeout(SILENCE))
                // Not every service knows the SDK's newer checksums, and all check Content-MD5.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .addPlugin(LegacyMd5Plugin.create())
                .overrideConfiguration(
                        config -> config.retryStrategy(RetryMode.STANDARD).apiCallAttemptTimeout(ATTEMPT_TIME));
        endpoint.ifPresent(url -> builder.endpointOverride(URI.create(url)).forcePathStyle(true));
        region.or(() -> endpoint.map(url -> Objects.requireNonNullElse(System.getenv("AWS_REGION"), "us-east-1")))
                .map(Region::of)
                .ifPresent(builder::region);
        String[] parts = place.replaceFirst("/+$", "").split("/", 2);
        try {
            return new S3Store(builder.build(), parts[0], parts.length == 1 ? "" : parts[1] + "/");
        } catch (SdkException failure) {
            String why = String.valueOf(failure.getMessage());
            throw new StoreException(
                    StoreException.Reason.REFUSED,
                    why.contains("region") ? "the region is unknown; set cloud_storage_region or AWS_REGION" : why,
                    failure);
        }
    }

    @Override
    public void put(String key, Body body, BooleanSupplier cancelled) throws IOException {
        try {
            if (body.size() <= PART_BYTES) {
                String md5 = md5Of(body, 0, body.size());
                client.putObject(
                        put -> put.bucket(bucket).key(prefix + key).contentMD5(md5), partOf(body, 0, body.size()));
            } else {
                putInParts(prefix + key, body, cancelled);
            }
        } catch (SdkException | UncheckedIOException failure) {
            throw S3Faults.of("write " + urlOf(key), failure);
        }
    }

    private void putInParts(String key, Body body, BooleanSupplier cancelled) throws IOException {
        String id = client.createMultipartUpload(create -> create.bucket(bucket).key(key))
                .uploadId();
        try {
            List<CompletedPart> parts = new ArrayList<>();
            for (long position = 0; position < body.size(); position += PART_BYTES) {
                if (cancelled.getAsBoolean()) {
                    throw new CancellationException();
                }
                int number = parts.size() + 1;
                long length = Math.min(PART_BYTES, body.size() - position);
                String md5 = md5Of(body, position, length);
                String tag = client.uploadPart(
                                part -> part.bucket(bucket)
                                        .key(key)
                                        .uploadId(id)
                                        .partNumber(number)
                                        .contentMD5(md5),
                                partOf(body, position, length))
                        .eTag();
                parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
            }
            client.completeMultipartUpload(
                    complete -> complete.bucket(bucket).key(key).uploadId(id).multipartUpload(all -> all.parts(parts)));
        } catch (IOException | RuntimeException failure) {
            try {
                abort(key, id);
            } catch (SdkException alsoFailed) {
                failure.addSuppressed(alsoFailed);
            }
            throw failure;
        }
    }

    private void abort(String key, String uploadId) {
        try {
            client.abortMultipartUpload(abort -> abort.bucket(bucket).key(key).uploadId(uploadId));
        } catch (NoSuchUploadException alreadyOver) {
            // Its own uploader has ended it meanwhile.
        }
    }

    private static RequestBody partOf(Body body, long position, long length) {
        return RequestBody.fromContentProvider(() -> body.open(position, length), length, "application/octet-stream");
    }

    private static String md5Of(Body body, long position, long length) throws IOException {
        try (InputStream part = body.open(position, length)) {
            return Md5Utils.md5AsBase64(part);
        }
    }

    @Override
    public InputStream get(String key, long position, long length) throws IOException {
        try {
            return client.getObject(get ->
                    get.bucket(bucket).key(prefix + key).range("bytes=" + position + "-" + (position + length - 1)));
        } catch (NoSuchKeyException missing) {
            throw new MissingObjectException(urlOf(key));
        } catch (SdkException | UncheckedIOException failure) {
            if (failure instanceof S3Exception answer && answer.statusCode() == PAST_THE_END) {
                return InputStream.nullInputStream();
            }
            throw S3Faults.of("read " + urlOf(key), failure);
        }
    }

    @Override
    public long sizeOf(String key) throws IOException {
        try {
            return client.headObject(head -> head.bucket(bucket).key(prefix + key))
                    .contentLength();
        } catch (SdkException | UncheckedIOException failure) {
            throw failure instanceof S3Exception answer && answer.statusCode() == NOT_FOUND
                    ? new MissingObjectException(urlOf(key))
                    : S3Faults.of("find " + urlOf(key), failure);
        }
    }

    @Override
    public List<String> list(String folder) throws IOException {
        try {
            return client
                    .listObjectsV2Paginator(
                            list -> list.bucket(bucket).prefix(prefix + folder).delimiter("/"))
                    .contents()
                    .stream()
                    .map(object -> object.key().substring(prefix.length()))
                    .toList();
        } catch (SdkException | UncheckedIOException failure) {
            throw S3Faults.of("list " + urlOf(folder), failure);
        }
    }

    @Override
    public void delete(List<String> keys) throws IOException {
        for (int from = 0; from < keys.size(); from += MOST_KEYS_PER_DELETE) {
            List<ObjectIdentifier> batch =
                    keys.subList(from, Math.min(keys.size(), from + MOST_KEYS_PER_DELETE)).stream()
                            .map(key ->
                                    ObjectIdentifier.builder().key(prefix + key).build())
                            .toList();
            List<S3Error> errors;
            try {
                errors = client.deleteObjects(delete -> delete.bucket(bucket)
                                .delete(all -> all.objects(batch).quiet(true)))
                        .errors();
            } catch (SdkException | UncheckedIOException failure) {
                throw S3Faults.of("delete " + urlOf(keys.get(from)), failure);
            }
            // The request succeeds even if every key in it fails.
            if (!errors.isEmpty()) {
                throw S3Faults.of("delete s3://" + bucket + "/" + errors.get(0).key(), errors.get(0));
            }
        }
    }

    @Override
    public void abandonPuts(String folder, Predicate<String> keys) throws IOException {
        try {
            for (MultipartUpload upload : client.listMultipartUploadsPaginator(
                            list -> list.bucket(bucket).prefix(prefix + folder))
                    .uploads()) {
                if (upload.key().startsWith(prefix + folder)
                        && keys.test(upload.key().substring(prefix.length()))) {
                    abort(upload.key(), upload.uploadId());
                }
            }
        } catch (SdkException | UncheckedIOException failure) {
            throw S3Faults.of("list the unfinished uploads in " + urlOf(folder), failure);
        }
    }

    @Override
    public String urlOf(String key) {
        return "s3://" + bucket + "/" + prefix + key;
    }

    @Override
    public void close() {
        client.close();
    }
}
