package dev.weir.connectors.aws;

import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Secret;
import dev.weir.pipeline.api.Type;
import java.net.URI;
import java.util.Optional;
import java.util.stream.Stream;

/** Benthos's fields for reaching a service. */
public final class AwsFields {
    static final Field<Optional<String>> REGION = text("region", "By default from `AWS_REGION` or the profile.");
    static final Field<Optional<URI>> ENDPOINT =
            Field.optional("endpoint", Type.string().convert(AwsFields::endpoint), "A URL in place of Amazon's.");

    static final Field<Optional<String>> PROFILE =
            text("profile", "A profile of `~/.aws`. With it, `id` and `secret` are not used.");
    static final Field<Optional<String>> ID = text("id", "The id of an access key.");
    static final Field<Optional<Secret>> SECRET = Field.optional("secret", Type.secret(), "Its secret.");
    static final Field<Optional<Secret>> TOKEN =
            Field.optional("token", Type.secret(), "The token of a temporary key.");
    static final Field<Boolean> FROM_EC2_ROLE = Field.withDefault(
            "from_ec2_role", Type.bool(), "false", "Use the role of the EC2 instance, whatever else is set.");
    static final Field<Optional<String>> ROLE = text("role", "The ARN of a role to assume with those credentials.");
    static final Field<Optional<String>> EXTERNAL_ID = text("role_external_id", "Its external id.");
    static final Field<Config> CREDENTIALS = Field.withDefault(
            "credentials",
            Type.block(PROFILE, ID, SECRET, TOKEN, FROM_EC2_ROLE, ROLE, EXTERNAL_ID, Field.tuning("expiry_window"))
                    .convert(config -> {
                        if (config.isSet(ID) != config.isSet(SECRET)) {
                            throw new IllegalArgumentException("id and secret need each other");
                        }
                        return config;
                    }),
            "{}",
            "By default the SDK's chain, from `AWS_ACCESS_KEY_ID` to the instance's role.");

    private AwsFields() {}

    /** A block of these fields, and then the shared ones. */
    public static Type<Config> with(Field<?>... own) {
        return Type.block(Stream.concat(Stream.of(own), Stream.of(REGION, ENDPOINT, CREDENTIALS, Field.tuning("tcp")))
                .toList());
    }

    private static Field<Optional<String>> text(String name, String doc) {
        return Field.optional(name, Type.string(), doc);
    }

    private static URI endpoint(String url) {
        if (!url.matches("https?://[^/\\s]+\\S*")) {
            throw new IllegalArgumentException("expected a URL that starts with http:// or https://");
        }
        return URI.create(url);
    }
}
