package dev.weir.connectors.s3;

import static java.util.Objects.requireNonNullElse;

import dev.weir.connectors.aws.AwsClients;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/**
 * The bytes of one object. S3 drops a connection that a slow output has left idle, so a download that breaks goes on
 * where it was, if the object is still the same.
 */
final class S3Download extends InputStream {
    private final S3Client s3;
    private final String bucket;
    private final String key;
    private final GetObjectResponse object;
    private ResponseInputStream<GetObjectResponse> body;
    private long position;
    private @Nullable IOException failure;

    S3Download(S3Client s3, String bucket, String key) {
        this.s3 = s3;
        this.bucket = bucket;
        this.key = key;
        this.body = s3.getObject(request -> request.bucket(bucket).key(key));
        this.object = body.response();
    }

    String eTag() {
        return object.eTag();
    }

    /** The object's own cannot pose as what S3 says about it. */
    Map<String, Object> metadata() {
        Map<String, Object> metadata = new HashMap<>(object.metadata());
        metadata.put("s3_key", key);
        metadata.put("s3_bucket", bucket);
        Optional.ofNullable(object.lastModified()).ifPresent(time -> {
            metadata.put("s3_last_modified", time.toString());
            metadata.put("s3_last_modified_unix", time.getEpochSecond());
        });
        Optional.ofNullable(object.contentType()).ifPresent(type -> metadata.put("s3_content_type", type));
        Optional.ofNullable(object.contentEncoding()).ifPresent(coding -> metadata.put("s3_content_encoding", coding));
        Optional.ofNullable(object.versionId())
                .filter(version -> !version.equals("null"))
                .ifPresent(version -> metadata.put("s3_version_id", version));
        return Map.copyOf(metadata);
    }

    /** Throws what broke the download for good, which a scanner may have reported as a fault of the content. */
    void requireUnbroken() throws IOException {
        if (failure != null) {
            throw failure;
        }
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        requireUnbroken();
        try {
            try {
                return readBody(buffer, offset, length);
            } catch (IOException broken) {
                body.abort();
                body = s3.getObject(request ->
                        request.bucket(bucket).key(key).ifMatch(eTag()).range("bytes=" + position + "-"));
                return readBody(buffer, offset, length);
            }
        } catch (SdkException e) {
            failure = AwsClients.failure("read s3://" + bucket + "/" + key, e);
        } catch (IOException e) {
            failure = new IOException("cannot read s3://" + bucket + "/" + key, e);
        }
        throw failure;
    }

    /** All that is left, since it is on its way. Scanners ask for no more than this at a time. */
    @Override
    public int available() {
        return (int) Math.min(
                Integer.MAX_VALUE, Math.max(0, requireNonNullElse(object.contentLength(), 0L) - position));
    }

    @Override
    public void close() throws IOException {
        if (isComplete()) {
            body.close();
        } else {
            body.abort();
        }
    }

    private int readBody(byte[] buffer, int offset, int length) throws IOException {
        int count = body.read(buffer, offset, length);
        if (count < 0 && !isComplete()) {
            throw new EOFException("the connection ended before the object did");
        }
        position += Math.max(0, count);
        return count;
    }

    private boolean isComplete() {
        return available() == 0;
    }
}
