package dev.weir.connectors.kafka;

import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Secret;
import dev.weir.pipeline.api.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Turns Benthos's {@code sasl} field into client properties. */
final class SaslFields {
    private static final Field<String> MECHANISM = Field.withDefault(
            "mechanism",
            Type.string().convert(SaslFields::supported),
            "none",
            "`none`, `PLAIN`, `SCRAM-SHA-256` or `SCRAM-SHA-512`.");
    private static final Field<Secret> PASSWORD = Field.withDefault("password", Type.secret(), "", "The password.");

    private SaslFields() {}

    static Type<Map<String, String>> type(KafkaDialect dialect) {
        FieldList fields = new FieldList();
        fields.add(MECHANISM);
        Field<String> user = fields.add(dialect.choose("user", "username"), Type.string(), "", "The user.");
        fields.add(PASSWORD);
        dialect.choose(List.of("access_token", "token_cache", "token_key"), List.of("token", "extensions"))
                .forEach(name -> fields.add(Field.unsupported(name, "")));
        fields.add(Field.unsupported("oauth2", ""));
        fields.add(Field.unsupported("aws", ""));
        Type<Map<String, String>> one = fields.block().convert(config -> properties(config, config.get(user)));
        return dialect.choose(one, Type.listOf(one).convert(list -> {
            FieldList.require(list.size() <= 1, "more than one mechanism is unsupported in Weir");
            return list.isEmpty() ? Map.<String, String>of() : list.get(0);
        }));
    }

    private static String supported(String written) {
        String mechanism = written.isEmpty() ? "NONE" : written.toUpperCase(Locale.ROOT);
        FieldList.require(
                mechanism.matches("NONE|PLAIN|SCRAM-SHA-(256|512)"),
                written + " is unsupported in Weir, which has none, PLAIN, SCRAM-SHA-256 and SCRAM-SHA-512");
        return mechanism;
    }

    private static Map<String, String> properties(Config config, String user) {
        String mechanism = config.get(MECHANISM);
        if (mechanism.equals("NONE")) {
            return Map.of();
        }
        String module = mechanism.equals("PLAIN") ? "plain.PlainLoginModule" : "scram.ScramLoginModule";
        String login = "org.apache.kafka.common.security.%s required username=%s password=%s;"
                .formatted(module, quote(user), quote(config.get(PASSWORD).reveal()));
        return Map.of("sasl.mechanism", mechanism, "sasl.jaas.config", login);
    }

    private static String quote(String text) {
        return '"'
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }
}
