package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.BuiltinCatalog;
import java.util.List;
import java.util.Set;

/** Everything that a mapping can call. */
public final class StandardLibrary {
    private static final String UNSUPPORTED_FUNCTIONS = """
            cache_add cache_delete cache_get cache_set error_source_label error_source_name error_source_path
            error_source_type fake file file_rel file_rel_json flow_id ksuid snowflake_id tracing_id
            tracing_span ulid var""";
    private static final String UNSUPPORTED_METHODS = """
            bloblang compare_argon2 compare_bcrypt diff format_msgpack geoip_anonymous_ip geoip_asn geoip_city
            geoip_connection_type geoip_country geoip_domain geoip_enterprise geoip_isp infer_schema json_path
            json_schema parse_logfmt parse_msgpack parse_parquet patch sign_jwt_es256 sign_jwt_es384 sign_jwt_es512
            sign_jwt_rs256 sign_jwt_rs384 sign_jwt_rs512 slug strip_html timestamp unicode_segments uuid_v5 vector""";

    public static final BuiltinCatalog FUNCTIONS = new BuiltinCatalog(
            "function", names(UNSUPPORTED_FUNCTIONS), List.of(MessageFunctions.section(), GeneralFunctions.section()));

    public static final BuiltinCatalog METHODS = new BuiltinCatalog(
            "method",
            names(UNSUPPORTED_METHODS),
            List.of(
                    GeneralMethods.section(),
                    StringMethods.section(),
                    RegexMethods.section(),
                    NumberMethods.section(),
                    ArrayMethods.section(),
                    IterationMethods.section(),
                    ObjectMethods.section(),
                    TimeMethods.section(),
                    FormatMethods.section(),
                    EncodingMethods.section(),
                    CryptoMethods.section()));

    private StandardLibrary() {}

    private static Set<String> names(String spaced) {
        return Set.of(spaced.split("\\s+", -1));
    }
}
