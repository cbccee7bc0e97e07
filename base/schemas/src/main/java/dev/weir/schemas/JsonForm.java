package dev.weir.schemas;

import java.util.Set;

/** How records are written as JSON, and so how they are read from it. With no options, it is each format's own JSON encoding. */
public record JsonForm(Set<Option> options) {
    public static final JsonForm STANDARD = of();

    /** For people to read and to write. */
    public static final JsonForm PLAIN =
            of(Option.RAW_UNIONS, Option.LOGICAL_TYPES, Option.PROTO_NAMES, Option.DEFAULT_VALUES);

    public enum Option {
        /** Avro: a union is its value, with no object around it that names the type. */
        RAW_UNIONS,
        /** Avro: decimals are numbers, dates and times are ISO 8601, and bytes are base64. */
        LOGICAL_TYPES,
        /** Protobuf: fields have the names of the schema, and not lowerCamelCase. */
        PROTO_NAMES,
        /** Protobuf: an enum is its number. */
        ENUM_NUMBERS,
        /** Protobuf: zeros, empty strings and empty lists are written too. */
        DEFAULT_VALUES,
        /** Avro and Protobuf: a field of the JSON that the schema lacks is dropped, where it would be refused. */
        DISCARD_UNKNOWN
    }

    public JsonForm {
        options = Set.copyOf(options);
    }

    public static JsonForm of(Option... options) {
        return new JsonForm(Set.of(options));
    }

    public boolean has(Option option) {
        return options.contains(option);
    }
}
