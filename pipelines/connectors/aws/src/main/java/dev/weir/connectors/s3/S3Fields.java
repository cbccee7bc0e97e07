package dev.weir.connectors.s3;

import dev.weir.bloblang.Interpolation;
import dev.weir.connectors.aws.AwsFields;
import dev.weir.connectors.file.Scanners;
import dev.weir.connectors.metadata.MetadataFilter;
import dev.weir.connectors.sqs.SqsFields;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Type;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The config of the S3 input and output. */
final class S3Fields {
    static final Field<Interpolation> BUCKET = Field.required("bucket", Type.interpolation(), "It must exist.");
    static final Field<Interpolation> PATH = Field.withDefault(
            "path",
            Type.interpolation(),
            "${!counter()}-${!timestamp_unix_nano()}-${!uuid_v4()}.txt",
            "The object's key. A `..` between slashes is refused.");
    static final Field<Map<String, Interpolation>> TAGS =
            Field.withDefault("tags", Type.mapOf(Type.interpolation()), "{}", "The object's tags.");
    static final Field<Interpolation> CONTENT_TYPE = header("content_type", "application/octet-stream");
    static final Field<Interpolation> CONTENT_ENCODING = header("content_encoding", "");
    static final Field<Interpolation> CACHE_CONTROL = header("cache_control", "");
    static final Field<Interpolation> CONTENT_DISPOSITION = header("content_disposition", "");
    static final Field<Interpolation> CONTENT_LANGUAGE = header("content_language", "");
    static final Field<Interpolation> REDIRECT = header("website_redirect_location", "");
    static final Field<Interpolation> STORAGE_CLASS = header("storage_class", "STANDARD");
    static final Field<Interpolation> ENCRYPTION = header("server_side_encryption", "");
    static final Field<Interpolation> ACL = header("object_canned_acl", "");
    static final Field<Optional<String>> KMS_KEY =
            Field.optional("kms_key_id", Type.string(), "The KMS key to encrypt with.");
    static final Field<Optional<String>> CHECKSUM = Field.optional(
            "checksum_algorithm",
            Type.choice("CRC32", "CRC32C", "SHA1", "SHA256"),
            "A checksum for S3 to verify and keep. Without it, S3 verifies an MD5.");
    static final Field<MetadataFilter> METADATA = Field.withDefault(
            "metadata",
            MetadataFilter.EXCLUDING,
            "{}",
            "Which metadata the object gets: by default all but [credentials](../../guides/connectors.md#credentials-in-metadata).");
    static final Field<Boolean> PATH_STYLE = Field.withDefault(
            "force_path_style_urls",
            Type.bool(),
            "false",
            "Name the bucket in the path, as most other S3 servers need.");
    static final Field<Integer> MAX_IN_FLIGHT = OutputPolicy.maxInFlightField(64);
    static final Field<Duration> TIMEOUT =
            Field.withDefault("timeout", Type.duration(), "5s", "For one request, which carries at most 8 MiB.");

    static final Field<Optional<String>> SOURCE_BUCKET = Field.optional(
            "bucket", Type.string(), "The bucket to read. With `sqs.url`, it is for notifications that name none.");
    static final Field<Optional<String>> PREFIX =
            Field.optional("prefix", Type.string(), "Read only the objects whose keys start with this.");
    static final Field<Boolean> DELETE_OBJECTS = Field.withDefault(
            "delete_objects", Type.bool(), "false", "Delete each object once all of it has been written.");

    static final Field<Optional<String>> QUEUE_URL =
            Field.optional("url", Type.string(), "The queue. Without it, the rest of this block is not used.");
    static final Field<String> KEY_PATH = Field.withDefault(
            "key_path",
            Type.string(),
            "Records.*.s3.object.key",
            "Where a notification has its keys, which are URL-encoded.");
    static final Field<String> BUCKET_PATH =
            Field.withDefault("bucket_path", Type.string(), "Records.*.s3.bucket.name", "Where it has their buckets.");
    static final Field<Optional<String>> ENVELOPE_PATH = Field.optional(
            "envelope_path",
            Type.string(),
            "Where a message has the notification as text: `Message`, if it came through SNS.");
    static final Field<Duration> DELAY = Field.withDefault(
            "delay_period",
            Type.durationOrEmpty(),
            "",
            "Read an object no sooner than this after its notification was sent.");
    static final Field<Integer> MAX_MESSAGES =
            Field.withDefault("max_messages", Type.integer(1, 10), "10", "Notifications for one request.");
    static final Field<Integer> NACK_SECONDS = Field.withDefault(
            "nack_visibility_timeout",
            Type.integer(0, 43_200),
            "0",
            "After how many seconds a notification comes again if its objects were not written.");
    static final Field<Config> SQS = Field.withDefault(
            "sqs",
            AwsFields.with(
                    QUEUE_URL,
                    KEY_PATH,
                    BUCKET_PATH,
                    ENVELOPE_PATH,
                    DELAY,
                    MAX_MESSAGES,
                    SqsFields.WAIT_SECONDS,
                    NACK_SECONDS,
                    Field.tuning("zero_key_warn_interval")),
            "{}",
            "Read the objects that [a queue's notifications](../../guides/connectors.md#reading-objects-as-they-arrive) name, and never end. It takes each AWS field that it lacks from the input.");

    private S3Fields() {}

    static List<Component> components() {
        return List.of(input(), output());
    }

    private static Component input() {
        return Component.input(
                "aws_s3",
                "[Reads the objects of a bucket](../../guides/connectors.md#reading-objects), and then ends. Without a `scanner` each is one message. The metadata is"
                        + " the object's own, and `s3_key`, `s3_bucket`, `s3_last_modified`, `s3_last_modified_unix`, `s3_content_type`,"
                        + " `s3_content_encoding` and `s3_version_id`.",
                AwsFields.with(Stream.concat(
                                        Stream.of(SOURCE_BUCKET, PREFIX, DELETE_OBJECTS, PATH_STYLE, SQS),
                                        Scanners.FIELDS.stream())
                                .toArray(Field<?>[]::new))
                        .convert(S3Fields::checkedSource),
                (config, context) ->
                        isNotified(config) ? new S3NotifiedInput(config, context) : new S3Input(config, context));
    }

    private static boolean isNotified(Config config) {
        return config.get(SQS).isSet(QUEUE_URL);
    }

    private static Config checkedSource(Config config) {
        if (isNotified(config) && config.isSet(PREFIX)) {
            throw new IllegalArgumentException(
                    "prefix does not go with sqs.url; filter the bucket's notifications instead");
        }
        return config;
    }

    private static Component output() {
        return Component.output(
                "aws_s3",
                "Writes each message as an object, in parts if it is over 8 MiB. For one object a batch, put `archive` in `batching.processors`.",
                AwsFields.with(
                        BUCKET,
                        PATH,
                        TAGS,
                        CONTENT_TYPE,
                        CONTENT_ENCODING,
                        CACHE_CONTROL,
                        CONTENT_DISPOSITION,
                        CONTENT_LANGUAGE,
                        REDIRECT,
                        STORAGE_CLASS,
                        ENCRYPTION,
                        ACL,
                        KMS_KEY,
                        CHECKSUM,
                        METADATA,
                        PATH_STYLE,
                        MAX_IN_FLIGHT,
                        TIMEOUT,
                        BatchPolicy.FIELD),
                (config, context) -> new S3Output(config));
    }

    private static Field<Interpolation> header(String name, String defaultText) {
        return Field.withDefault(name, Type.interpolation(), defaultText, "Set on the object, unless it is empty.");
    }
}
