package dev.weir.connectors.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.Json;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Message;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** The bucket and key of one message's object, and what is stored beside its content. Throws {@link IllegalArgumentException} if they cannot be computed. */
record ObjectHeaders(Config config, List<Message> batch, int index) {
    private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
    private static final Pattern BUCKET = Pattern.compile("\\w[\\w.-]*|arn:[\\w.:/-]+");
    private static final Pattern PRINTABLE = Pattern.compile("[ -~]*");

    String bucket() {
        String bucket = config.get(S3Fields.BUCKET).text(batch, index);
        // It becomes part of a host's name or of a path.
        if (!BUCKET.matcher(bucket).matches()) {
            throw new IllegalArgumentException("'" + bucket + "' is not the name or the ARN of a bucket");
        }
        return bucket;
    }

    String key() {
        String key = utf8("the path", config.get(S3Fields.PATH).text(batch, index));
        // S3 takes these literally, but proxies, other servers and whatever copies a bucket to a disk do not.
        if (key.isEmpty() || ("/" + key + "/").contains("/../")) {
            throw new IllegalArgumentException("the path '" + key + "' is empty, or leads out of its directory");
        }
        return key;
    }

    /** The same for a whole object and for the start of one in parts. */
    AwsRequestOverrideConfiguration headers() {
        Map<String, String> headers = new TreeMap<>();
        Map.of(
                        "Content-Encoding", S3Fields.CONTENT_ENCODING,
                        "Cache-Control", S3Fields.CACHE_CONTROL,
                        "Content-Disposition", S3Fields.CONTENT_DISPOSITION,
                        "Content-Language", S3Fields.CONTENT_LANGUAGE,
                        "x-amz-website-redirect-location", S3Fields.REDIRECT,
                        "x-amz-storage-class", S3Fields.STORAGE_CLASS,
                        "x-amz-server-side-encryption", S3Fields.ENCRYPTION,
                        "x-amz-acl", S3Fields.ACL)
                .forEach((name, field) -> headers.put(name, config.get(field).text(batch, index)));
        headers.put("x-amz-tagging", tags());
        headers.values().removeIf(String::isEmpty);
        config.get(S3Fields.KMS_KEY).ifPresent(key -> {
            headers.putIfAbsent("x-amz-server-side-encryption", "aws:kms");
            headers.put("x-amz-server-side-encryption-aws-kms-key-id", key);
        });
        config.get(S3Fields.METADATA).forEach(batch.get(index), (name, value) -> {
            if (!HEADER_NAME.matcher(name).matches()) {
                throw new IllegalArgumentException(
                        "the metadata '" + name + "' cannot name a header; list it in metadata.exclude_prefixes");
            }
            // Names that differ only in case are one header, whose values S3 would join in the same way.
            headers.merge(
                    "x-amz-meta-" + name.toLowerCase(Locale.ROOT),
                    Json.toText(value),
                    (one, other) -> one + "," + other);
        });
        var override = AwsRequestOverrideConfiguration.builder();
        headers.forEach((name, value) -> override.putHeader(name, ascii(value)));
        return override.build();
    }

    String contentType() {
        return ascii(config.get(S3Fields.CONTENT_TYPE).text(batch, index));
    }

    private String tags() {
        return config.get(S3Fields.TAGS).entrySet().stream()
                .map(tag -> SdkHttpUtils.urlEncode(tag.getKey()) + "="
                        + SdkHttpUtils.urlEncode(
                                utf8("the tag " + tag.getKey(), tag.getValue().text(batch, index))))
                .collect(Collectors.joining("&"));
    }

    /** The SDK would send a question mark for each other byte, so that different texts became one. */
    private static String utf8(String what, String text) {
        if (!UTF_8.newEncoder().canEncode(text)) {
            throw new IllegalArgumentException(
                    what + " is not UTF-8, as S3 needs; add .encode(\"hex\") to its binary part");
        }
        return text;
    }

    /** RFC 2047, which is how S3 itself carries other text in a header. RFC 1428 names the character set of mere bytes. */
    private static String ascii(String value) {
        if (PRINTABLE.matcher(value).matches()) {
            return value;
        }
        String charset = UTF_8.newEncoder().canEncode(value) ? "UTF-8" : "UNKNOWN-8BIT";
        return "=?" + charset + "?B?" + Base64.getEncoder().encodeToString(Json.toBytes(value)) + "?=";
    }
}
