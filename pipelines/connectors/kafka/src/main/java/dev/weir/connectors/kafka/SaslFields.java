package dev.weir.connectors.kafka;

import dev.weir.oauth.BearerLogin;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Secret;
import dev.weir.pipeline.api.Type;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Turns Benthos's {@code sasl} field into client properties. */
final class SaslFields {
    private static final Field<String> MECHANISM = Field.withDefault(
            "mechanism",
            Type.string().convert(SaslFields::supported),
            "none",
            "`none`, `PLAIN`, `SCRAM-SHA-256`, `SCRAM-SHA-512` or `OAUTHBEARER`.");
    private static final Field<Secret> PASSWORD = Field.withDefault("password", Type.secret(), "", "The password.");

    /** Gives no properties where there is no login. Call it from a component's factory. */
    interface Login {
        Login NONE = context -> Map.of();

        Map<String, Object> properties(Context context);
    }

    private SaslFields() {}

    static Type<Login> type(KafkaDialect dialect) {
        FieldList fields = new FieldList();
        fields.add(MECHANISM);
        Field<String> user = fields.add(dialect.choose("user", "username"), Type.string(), "", "The user.");
        fields.add(PASSWORD);
        OAuthFields oauth = new OAuthFields(dialect, fields);
        fields.add(Field.unsupported("aws", ""));
        Type<Login> one = fields.block().convert(config -> login(config, config.get(user), oauth));
        return dialect.choose(one, Type.listOf(one).convert(list -> {
            FieldList.require(list.size() <= 1, "more than one mechanism is unsupported in Weir");
            return list.isEmpty() ? Login.NONE : list.get(0);
        }));
    }

    private static String supported(String written) {
        String mechanism = written.isEmpty() ? "NONE" : written.toUpperCase(Locale.ROOT);
        FieldList.require(
                mechanism.matches("NONE|PLAIN|SCRAM-SHA-(256|512)|OAUTHBEARER"),
                written
                        + " is unsupported in Weir, which has none, PLAIN, SCRAM-SHA-256, SCRAM-SHA-512 and OAUTHBEARER");
        return mechanism;
    }

    private static Login login(Config config, String user, OAuthFields oauth) {
        String mechanism = config.get(MECHANISM);
        if (mechanism.equals(BearerLogin.MECHANISM)) {
            Function<Context, BearerLogin> bearer = oauth.login(config);
            return context -> bearer.apply(context).properties();
        }
        FieldList.require(!oauth.namesASource(config), "a token is used only with mechanism: OAUTHBEARER");
        if (mechanism.equals("NONE")) {
            return Login.NONE;
        }
        String module = mechanism.equals("PLAIN") ? "plain.PlainLoginModule" : "scram.ScramLoginModule";
        String login = "org.apache.kafka.common.security.%s required username=%s password=%s;"
                .formatted(module, quote(user), quote(config.get(PASSWORD).reveal()));
        return context -> Map.of("sasl.mechanism", mechanism, "sasl.jaas.config", login);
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
