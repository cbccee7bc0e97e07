package dev.weir.connectors.schemas;

import dev.weir.connectors.tls.TlsBlock;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Secret;
import dev.weir.pipeline.api.Type;
import dev.weir.schemas.JsonForm;
import dev.weir.schemas.client.HttpRegistryTransport;
import dev.weir.schemas.client.RegistryClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The fields that say where a registry is, and how to log in to it. */
final class RegistryFields {
    private static final Field<Optional<Secret>> URL = Field.optional(
            "url",
            Type.secret().convert(url -> {
                HttpRegistryTransport.checkUrl(url.reveal());
                return url;
            }),
            "The registry, such as `http://localhost:8081`. Inside a node the default is its own.");
    private static final Field<Boolean> ENABLED =
            Field.withDefault("enabled", Type.bool(), "false", "Whether to use it.");
    private static final Field<String> USERNAME = Field.withDefault("username", Type.string(), "", "The user.");
    private static final Field<Secret> PASSWORD = Field.withDefault("password", Type.secret(), "", "The password.");
    private static final Field<Config> BASIC_AUTH =
            Field.withDefault("basic_auth", Type.block(ENABLED, USERNAME, PASSWORD), "{}", "Basic authentication.");
    private static final Field<Optional<TlsBlock>> TLS =
            Field.optional("tls", TlsBlock.TYPE, "For an `https` URL, whatever `enabled` says.");

    private RegistryFields() {}

    static Type<Config> with(Field<?>... own) {
        List<Field<?>> fields = new ArrayList<>(List.of(URL));
        fields.addAll(List.of(own));
        fields.addAll(List.of(
                BASIC_AUTH,
                TLS,
                Field.unsupported("oauth", "Use basic_auth."),
                Field.unsupported("jwt", "Use basic_auth."),
                Field.tuning("transport"),
                Field.tuning("avro_nested_schemas")));
        return Type.block(fields);
    }

    static RegistryClient clientOf(Config config, Context context) throws IOException {
        String url = config.get(URL)
                .map(Secret::reveal)
                .or(context::defaultRegistry)
                .orElseThrow(
                        () -> new IOException("give a url; only a node that serves HTTP has a registry of its own"));
        Config login = config.get(BASIC_AUTH);
        Map<String, String> headers = login.get(ENABLED)
                ? HttpRegistryTransport.basicLogin(
                        login.get(USERNAME) + ":" + login.get(PASSWORD).reveal())
                : Map.of();
        Optional<TlsBlock> tls = config.get(TLS);
        return new RegistryClient(new HttpRegistryTransport(
                url, tls.isPresent() ? Optional.of(tls.get().context()) : Optional.empty(), headers));
    }

    /** The options whose fields are true. */
    static Set<JsonForm.Option> chosen(Config config, Map<Field<Boolean>, JsonForm.Option> options) {
        return options.entrySet().stream()
                .filter(option -> config.get(option.getKey()))
                .map(Map.Entry::getValue)
                .collect(Collectors.toCollection(HashSet::new));
    }
}
