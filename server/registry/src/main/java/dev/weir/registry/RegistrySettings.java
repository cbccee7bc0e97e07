package dev.weir.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.registry.compatibility.CompatibilityLevel;
import dev.weir.schemas.ExactJson;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclOperation;

/** The config and the mode, of the registry and of each subject. The empty subject stands for the registry. */
record RegistrySettings(SchemaStore store) {
    private static final String LEVEL = "compatibilityLevel";
    private static final String NORMALIZE = "normalize";
    private static final String MODE = "mode";

    enum Mode {
        READWRITE,
        READONLY,
        READONLY_OVERRIDE,
        IMPORT
    }

    private static Optional<JsonNode> inherited(RegistryState state, String type, String subject, String field) {
        return Stream.of(subject, "")
                .flatMap(scope -> state.setting(type, scope).stream())
                .filter(value -> value.hasNonNull(field))
                .map(value -> value.get(field))
                .findFirst();
    }

    static CompatibilityLevel levelOf(RegistryState state, String subject) {
        return inherited(state, SchemaRecord.CONFIG, subject, LEVEL)
                .flatMap(word -> named(CompatibilityLevel.values(), word))
                .orElse(CompatibilityLevel.BACKWARD);
    }

    static boolean normalizes(RegistryState state, String subject) {
        return inherited(state, SchemaRecord.CONFIG, subject, NORMALIZE)
                .filter(JsonNode::asBoolean)
                .isPresent();
    }

    private static Mode modeOf(RegistryState state, String subject) {
        Function<String, Mode> of = scope -> inherited(state, SchemaRecord.MODE, scope, MODE)
                .flatMap(word -> named(Mode.values(), word))
                .orElse(Mode.READWRITE);
        return of.apply("") == Mode.READONLY_OVERRIDE ? Mode.READONLY_OVERRIDE : of.apply(subject);
    }

    /** Throws if the subject may not change. */
    static Mode writableMode(RegistryState state, String subject) {
        Mode mode = modeOf(state, subject);
        if (mode == Mode.READONLY || mode == Mode.READONLY_OVERRIDE) {
            throw RegistryError.NOT_PERMITTED.because(
                    (subject.isEmpty() ? "The registry" : "Subject '" + subject + "'") + " is in read-only mode");
        }
        return mode;
    }

    private static <E extends Enum<E>> Optional<E> named(E[] constants, JsonNode word) {
        return Stream.of(constants)
                .filter(constant -> constant.name().equalsIgnoreCase(word.asText()))
                .findAny();
    }

    JsonNode config(RegistryRequest request) {
        return read(request, SchemaRecord.CONFIG);
    }

    JsonNode mode(RegistryRequest request) {
        return read(request, SchemaRecord.MODE);
    }

    private JsonNode read(RegistryRequest request, String type) {
        if (!request.subject().isEmpty()) {
            request.require(AclOperation.DESCRIBE, request.subject());
        }
        return store.read(state -> current(state, type, request.subject(), request.flag("defaultToGlobal")));
    }

    private static JsonNode current(RegistryState state, String type, String subject, boolean inherits) {
        boolean isConfig = type.equals(SchemaRecord.CONFIG);
        if (!subject.isEmpty() && !inherits && state.setting(type, subject).isEmpty()) {
            throw (isConfig ? RegistryError.NO_SUBJECT_CONFIG : RegistryError.NO_SUBJECT_MODE)
                    .because("Subject '" + subject + "' has no " + type.toLowerCase(Locale.ROOT) + " of its own");
        } else if (!isConfig) {
            return ExactJson.object().put(MODE, modeOf(state, subject).name());
        }
        ObjectNode config =
                ExactJson.object().put(LEVEL, levelOf(state, subject).name());
        return normalizes(state, subject) ? config.put(NORMALIZE, true) : config;
    }

    JsonNode setConfig(RegistryRequest request) {
        String subject = changedSubject(request);
        JsonNode body = request.json();
        ObjectNode changes = ExactJson.object();
        for (Map.Entry<String, JsonNode> field : body.properties()) {
            if (field.getKey().equals("compatibility") && !field.getValue().isNull()) {
                changes.put(
                        LEVEL,
                        named(CompatibilityLevel.values(), field.getValue())
                                .orElseThrow(() -> RegistryError.INVALID_CONFIG.because(
                                        "The compatibility must be one of " + List.of(CompatibilityLevel.values())))
                                .name());
            } else if (field.getKey().equals(NORMALIZE) && field.getValue().isBoolean()) {
                changes.set(NORMALIZE, field.getValue());
            } else if (!field.getValue().isNull()) {
                throw RegistryError.INVALID_CONFIG.because("Cannot use '" + field.getKey()
                        + "': a config has 'compatibility', and 'normalize' as true or false");
            }
        }
        if (changes.isEmpty()) {
            throw RegistryError.INVALID_CONFIG.because("Give 'compatibility' or 'normalize'");
        }
        return store.change(state -> {
            writableMode(state, subject);
            ObjectNode value = ExactJson.object();
            state.setting(SchemaRecord.CONFIG, subject)
                    .ifPresent(earlier ->
                            earlier.properties().forEach(field -> value.set(field.getKey(), field.getValue())));
            return new SchemaStore.Change<>(
                    List.of(new SchemaRecord(SchemaRecord.keyOf(SchemaRecord.CONFIG, subject), value.setAll(changes))),
                    body);
        });
    }

    JsonNode setMode(RegistryRequest request) {
        String subject = changedSubject(request);
        Mode mode = named(Mode.values(), request.json().path(MODE))
                .orElseThrow(
                        () -> RegistryError.INVALID_MODE.because("The mode must be one of " + List.of(Mode.values())));
        JsonNode value = ExactJson.object().put(MODE, mode.name());
        return store.change(state -> {
            if (mode == Mode.IMPORT
                    && modeOf(state, subject) != Mode.IMPORT
                    && !request.flag("force")
                    && (subject.isEmpty() ? state.subjectsFrom("") : Stream.of(subject))
                            .anyMatch(name -> !state.versions(name, false).isEmpty())) {
                throw RegistryError.NOT_PERMITTED.because(
                        "There are schemas already. Set force=true to import beside them");
            }
            return new SchemaStore.Change<>(
                    List.of(new SchemaRecord(SchemaRecord.keyOf(SchemaRecord.MODE, subject), value)), value);
        });
    }

    JsonNode deleteConfig(RegistryRequest request) {
        return delete(request, SchemaRecord.CONFIG);
    }

    JsonNode deleteMode(RegistryRequest request) {
        return delete(request, SchemaRecord.MODE);
    }

    /** Answers with what it was. */
    private JsonNode delete(RegistryRequest request, String type) {
        String subject = changedSubject(request);
        return store.change(state -> {
            if (type.equals(SchemaRecord.CONFIG)) {
                writableMode(state, subject);
            }
            boolean isSet = state.setting(type, subject).isPresent();
            if (!isSet && !subject.isEmpty()) {
                throw RegistryError.SUBJECT_NOT_FOUND.because(
                        "Subject '" + subject + "' has no " + type.toLowerCase(Locale.ROOT) + " of its own");
            }
            return new SchemaStore.Change<>(
                    isSet ? List.of(new SchemaRecord(SchemaRecord.keyOf(type, subject), null)) : List.of(),
                    current(state, type, subject, true));
        });
    }

    private static String changedSubject(RegistryRequest request) {
        request.require(AclOperation.ALTER_CONFIGS, request.subject());
        return request.subject().isEmpty() ? "" : SchemaRegistration.checked(request.subject());
    }
}
